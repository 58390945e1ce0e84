#include "profiling/store/function_series.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "batches.h"

namespace pmuscope {
namespace {

using Work = std::map<std::string, std::map<std::string, uint64_t>>;  // by cgroup and function

// Ten seconds of work, its samples, and then a scrape.
class SeriesRun {
 public:
  explicit SeriesRun(size_t most) : series_({0}, most) {}

  // By "CGROUP FUNCTION".
  std::map<std::string, double> step(const Work& work, bool sampled = true) {
    const Time now = at_second(10.0 * static_cast<double>(++steps_));
    for (const auto& [cgroup, functions] : work) {
      Profile batch;
      for (const auto& [name, weight] : functions) {
        add_stack(batch, "app;main;" + name, weight);
        counted[cgroup] += static_cast<double>(weight);
      }
      if (sampled) series_.add(cgroup, batch, now);
    }
    Snapshot snapshot{.serial = steps_};
    for (const auto& [path, total] : counted) {
      snapshot.cgroups.push_back(
          {.path = path, .names = std::make_shared<CgroupNames>(), .totals = {{total}}});
    }
    std::map<std::string, double> shown;
    const ProfileTotals totals = series_.update(snapshot, now);
    for (const FunctionTotal& each : totals.events[0].functions) {
      shown[snapshot.cgroups[each.cgroup].path + " " + each.function] = each.total;
    }
    return shown;
  }

  std::map<std::string, double> counted;

 private:
  FunctionSeries series_;
  uint64_t steps_ = 0;
};

TEST(FunctionSeries, SplitsACountByItsSamples) {
  auto shown = SeriesRun(10).step({{"/a", {{"f", 740}, {"g", 250}, {"small", 10}}}});
  EXPECT_EQ(shown.size(), 3);
  EXPECT_NEAR(shown["/a f"], 740, 1e-6);
  EXPECT_NEAR(shown["/a g"], 250, 1e-6);
  EXPECT_NEAR(shown["/a (other)"], 10, 1e-6);
}

TEST(FunctionSeries, ARiseWhoseSamplesHaveNotComeIsNotBlamedOnTheOldFunction) {
  SeriesRun run(10);
  for (int i = 0; i < 100; ++i) run.step({{"/a", {{"old", 100}}}});
  auto shown = run.step({{"/a", {{"new", 1'000'000}}}}, false);
  EXPECT_LT(shown["/a old"], 11'000);
}

TEST(FunctionSeries, AtTheCapTheSetIsSteadyAndANewLargeFunctionGetsIn) {
  SeriesRun run(2);
  Work work = {{"/a", {{"f", 100}}}, {"/b", {{"f", 100}}}, {"/c", {{"f", 100}}}};
  const auto names = [&] {
    std::set<std::string> found;
    for (const auto& [name, total] : run.step(work)) found.insert(name);
    return found;
  };
  for (int i = 0; i < 30; ++i) names();
  const std::set<std::string> steady = names();
  EXPECT_EQ(steady.size(), 2 + 3);
  for (int i = 0; i < 200; ++i) ASSERT_EQ(names(), steady);

  work["/b"]["new"] = 50;
  for (int i = 0; i < 5; ++i) names();
  const std::set<std::string> after = names();
  EXPECT_TRUE(after.contains("/b new"));
  EXPECT_EQ(after.size(), steady.size());
}

TEST(FunctionSeries, AFunctionThatHasGoneLosesItsSeries) {
  SeriesRun run(10);
  run.step({{"/a", {{"old", 100}}}});
  for (int i = 0; i < 30; ++i) ASSERT_TRUE(run.step({{"/a", {{"new", 100}}}}).contains("/a old"));
  for (int i = 0; i < 40; ++i) run.step({{"/a", {{"new", 100}}}});
  EXPECT_FALSE(run.step({}).contains("/a old"));
}

TEST(FunctionSeries, WhateverComesTheGrowthAddsUpAndNothingFalls) {
  std::minstd_rand random(7);
  SeriesRun run(6);
  std::map<std::string, double> before;
  for (int step = 0; step < 300; ++step) {
    Work work;
    double growth = 0;
    for (int i = 0; i < 8; ++i) {
      const uint64_t weight = random() % 1000;
      work["/" + std::to_string(random() % 4)]["f" + std::to_string(random() % 9 + step / 50)] +=
          weight;
      growth += static_cast<double>(weight);
    }
    const auto shown = run.step(work, random() % 4 != 0);
    ASSERT_LE(shown.size(), 6 + 4);
    for (const auto& [name, total] : shown) {
      ASSERT_GE(total, before[name]) << name;
      growth -= total - before[name];
    }
    ASSERT_NEAR(growth, 0, 1e-6);
    before = shown;
  }
}

}  // namespace
}  // namespace pmuscope

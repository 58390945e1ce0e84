#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "batches.h"
#include "profiling/store/answers.h"

namespace pmuscope {
namespace {

using std::chrono::hours;
using testing::HasSubstr;

void add_second(StackStore& store, const StackOwner& owner, const std::string& names,
                uint64_t weight, uint32_t second) {
  Profile batch;
  add_stack(batch, names, weight, second);
  store.add(owner, batch, at_second(second));
  store.expire(at_second(second));
}

uint64_t weight_of(const SelectedStacks& found) {
  uint64_t weight = 0;
  for (const StackSample& stack : found.profile.samples) weight += stack.weight;
  return weight;
}

TEST(StackStore, SelectsByTimeAndOwner) {
  StackStore store(hours(1), 1 << 20, kEpoch);
  for (uint32_t second = 0; second < 1000; ++second) {
    add_second(store, {.cgroup = "/a/b", .workload = "web", .revision = second < 400 ? "1" : "2"},
               "app;f", 1, second);
    add_second(store, {.cgroup = "/ab"}, "app;f", 10'000, second);
  }
  const StackSelection all{.from = kEpoch, .to = kEpoch + 1000};
  EXPECT_EQ(weight_of(store.select(all)), 10'001'000);
  EXPECT_EQ(weight_of(store.select({.from = kEpoch + 290, .to = kEpoch + 310, .cgroup = "/a"})),
            20);
  EXPECT_EQ(weight_of(store.select({0, all.from, all.to, {}, "web", {}, "2"})), 600);
  EXPECT_EQ(weight_of(store.select({1, all.from, all.to})), 0);
}

TEST(StackStore, IsFlatOnceTheRetentionIsFull) {
  StackStore store(std::chrono::minutes(2), 1 << 30, kEpoch);
  size_t early = 0;
  for (uint32_t second = 0; second < 3000; ++second) {
    const std::string name = std::to_string(10'000 + second);
    add_second(store, {.cgroup = "/" + name}, "app;f" + name, 1, second);
    if (second == 300) early = store.bytes();
  }
  EXPECT_EQ(store.bytes(), early);
  EXPECT_EQ(weight_of(store.select({.from = kEpoch + 2880, .to = kEpoch + 3000})), 120);
}

TEST(StackStore, WhenMemoryIsShortTheOldestGoAndItSaysHowFarBackItReaches) {
  StackStore store(hours(1), 100'000, kEpoch);
  for (uint32_t second = 0; second < 3000; ++second) {
    add_second(store, {.cgroup = "/a"}, "app;f" + std::to_string(second), 1, second);
    ASSERT_LE(store.bytes(), 100'000);
  }
  const auto since = static_cast<int64_t>(store.complete_since());
  EXPECT_GT(since, kEpoch + 2000);
  EXPECT_LT(since, kEpoch + 2900);
  EXPECT_EQ(weight_of(store.select({.from = 0, .to = kEpoch + 3000})), kEpoch + 3000 - since);
}

TEST(StackStore, ALargeSelectionIsDownsampledAndKeepsItsWeight) {
  StackStore store(hours(1), 1 << 30, kEpoch);
  for (int cgroup = 0; cgroup < 100; ++cgroup) {
    Profile batch;
    for (int i = 0; i < 300; ++i) add_stack(batch, "app;f" + std::to_string(i), 1000 + i);
    store.add({.cgroup = "/" + std::to_string(cgroup)}, batch, at_second(0));
  }
  const SelectedStacks found = store.select({.from = 0, .to = kEpoch + 1});
  EXPECT_LE(found.profile.samples.size(), StackStore::kMostSelected);
  EXPECT_NEAR(static_cast<double>(weight_of(found)) / (100 * 300 * 1149.5), 1, 0.001);
}

TEST(StackStore, AFullChunkKeepsEveryWeightAndMarksTheStacksThatItCuts) {
  StackStore store(hours(1), 1 << 30, kEpoch);
  Profile batch;
  for (int i = 0; i < 5000; ++i) add_stack(batch, "app;main;f" + std::to_string(i), 1);
  store.add({.cgroup = "/a"}, batch, at_second(0));
  const SelectedStacks found = store.select({.from = 0, .to = kEpoch + 1});
  EXPECT_EQ(weight_of(found), 5000);
  std::set<std::pair<StackEnd, size_t>> shapes;
  for (const StackSample& stack : found.profile.samples) {
    EXPECT_EQ(stack.comm, "app");
    shapes.emplace(stack.end, stack.frames.size());
  }
  EXPECT_EQ(shapes, (std::set<std::pair<StackEnd, size_t>>{{StackEnd::kWhole, 2},
                                                           {StackEnd::kTooManyStacks, 1},
                                                           {StackEnd::kTooManyStacks, 0}}));
}

ProfileQuery query_of(const std::map<std::string, std::string>& parameters) {
  return parse_profile_query(parameters,
                             {{{"page-faults", "page_faults"}, {"task-clock", "cpu_seconds", true}},
                              kEpoch + 1000.0,
                              kEpoch});
}

TEST(ProfileQuery, AWindowIsCutToWhatIsKept) {
  const ProfileQuery query =
      query_of({{"from", "5"}, {"to", std::to_string(kEpoch + 1030)}, {"revision", ""}});
  EXPECT_EQ(query.selection.from, kEpoch);
  EXPECT_EQ(query.selection.to, kEpoch + 1000);
  EXPECT_EQ(query.selection.event, 1);
  EXPECT_FALSE(query.selection.revision);
  EXPECT_THAT(query.notes.at(0), HasSubstr("kept only from 2023-11-14 22:13:20 UTC"));
}

TEST(ProfileQuery, AMistakeIsNamed) {
  const std::vector<std::pair<std::map<std::string, std::string>, std::string>> cases = {
      {{{"worklod", "a"}}, "did you mean 'workload'"},
      {{{"from", "1700000000000"}}, "seconds since 1970"},
      {{{"from", "nan"}}, "not a number"},
      {{{"seconds", "301"}}, "from 1 to 300"},
      {{{"seconds", "5"}, {"from", "1"}}, "or from and to"},
      {{{"base_from", "1"}}, "both base_from and base_to"},
      {{{"base_from", "1"}, {"base_to", "2"}}, "a later base_to"},
      {{{"base_revision", "1"}}, "give the revision"}};
  for (const auto& each : cases) {
    EXPECT_THAT([&] { query_of(each.first); },
                testing::ThrowsMessage<Refusal>(HasSubstr(each.second)));
  }
}

TEST(Answers, RevisionsAreComparedForOneCgroupEach) {
  StackStore store(hours(1), 1 << 20, kEpoch);
  for (uint32_t second = 0; second < 600; ++second) {
    for (const char* path : {"/old1", "/old2", "/old3"})
      add_second(store, {.cgroup = path, .revision = "1"}, "app;f", 100, second);
    if (second >= 500) add_second(store, {.cgroup = "/new", .revision = "2"}, "app;g", 300, second);
  }
  const ProfileQuery query =
      query_of({{"event", "Page-Faults"}, {"revision", "2"}, {"base_revision", "1"}});
  const std::string page = result_to_flame_graph(
      {query, store.select(query.selection), store.select(query.base.value_or(StackSelection()))});
  EXPECT_THAT(page, HasSubstr("g rose from 0 to 300 a second.\",\"f fell from 100 to 0 a second."));
}

TEST(Answers, ARenamedProgramLinesUpWithItsBase) {
  const auto stacks_of = [](const std::string& program, uint64_t weight) {
    SelectedStacks found{.owner_seconds = 1};
    const uint32_t frame =
        FunctionAdder(found.profile).add({"f", program, FrameKind::kNative, true});
    found.profile.samples = {{.comm = program, .count = 1, .weight = weight, .frames = {frame}}};
    return found;
  };
  const std::string page =
      result_to_flame_graph({query_of({{"revision", "2"}, {"base_revision", "1"}}),
                             stacks_of("shop-2", 30), stacks_of("shop-1", 20)});
  // Each node is its label, depth, weight, count and base weight.
  EXPECT_THAT(page, HasSubstr(R"("nodes":[0,0,30,1,20,1,1,30,1,20])"));
}

}  // namespace
}  // namespace pmuscope

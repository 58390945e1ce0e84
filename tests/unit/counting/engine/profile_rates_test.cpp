// The profile's part of the budget, on a fake kernel and a fake clock.

#include "unit/counting/engine/fake_node.h"

namespace pmuscope::test {
namespace {

class ProfileControl : public testing::Test {
 protected:
  // Places among the profiled events.
  static constexpr size_t kClock = 0;
  static constexpr size_t kFaults = 1;
  static constexpr size_t kWalks = 2;

  ProfileControl() {
    node.options.profiles = true;
    node.profiled = {{.software_config = PERF_COUNT_SW_CPU_CLOCK, .is_clock = true},
                     {.software_config = PERF_COUNT_SW_PAGE_FAULTS},
                     {.event = FakeNode::kCounted, .counters = {0}}};
    node.kernel.loads = {pair_of("/a", "/b", kCalm)};
  }

  // Each stack costs the reader so much. Returns the share of the CPU that everything took.
  double cost_with_reader(int seconds, Duration per_stack) {
    double cost = 0;
    for (int second = 0; second < seconds; ++second) {
      const double before = stacks();
      cost += node.cost_of_running(1s, 0);
      const double reader_seconds = (stacks() - before) * to_seconds(per_stack);
      node.counting->charge_reader(reader_seconds);
      cost += reader_seconds;
    }
    return cost / seconds;
  }

  double stacks() const {
    return static_cast<double>(node.probe().cpus[0].stats.totals.profile_samples);
  }
  double weight(size_t event) const {
    return static_cast<double>(node.probe().profiled_weight[event]);
  }

  FakeNode node{1};
};

TEST_F(ProfileControl, SamplesEachEventWithinTheBudgetAndLeavesCountsExact) {
  node.start();
  EXPECT_LT(cost_with_reader(30, 50us), EngineOptions::kDefaultBudget);
  node.expect_exact("/a");
  EXPECT_NEAR(node.report.exact_seconds, 30, 0.001);
  // A new period drops the rest of the old one, and comes at most each two seconds once the rate is
  // known. The clock overflows 39 times a second or more.
  EXPECT_NEAR(weight(kClock) / 30e9, 1, 1.0 / 78);
  EXPECT_NEAR(weight(kWalks) / (node.shown("/a") + node.shown("/b")), 1, 1.0 / 78);
}

TEST_F(ProfileControl, ACostlyReaderGetsFewerStacksUntilItIsCheapAgain) {
  node.kernel.loads[0].tasks.clear();
  for (int i = 0; i < 10; ++i) node.kernel.loads[0].tasks.push_back({"/" + std::to_string(i), 0.1});
  node.start();
  const Duration usual = node.probe().sample_spacing;
  EXPECT_GT(cost_with_reader(10, 200us), EngineOptions::kDefaultBudget);
  cost_with_reader(90, 200us);
  EXPECT_LT(cost_with_reader(30, 200us), EngineOptions::kDefaultBudget);
  EXPECT_GT(node.probe().sample_spacing, 4 * usual);
  cost_with_reader(90, 5us);
  EXPECT_EQ(node.probe().sample_spacing, usual);
}

TEST_F(ProfileControl, GetsLessWhenCountingCostsMore) {
  node.start();
  node.run(10s);
  const double when_calm = node.counting->charge_reader(0);
  node.kernel.loads = {pair_of("/a", "/b", 9000)};
  node.run(20s);
  EXPECT_EQ(node.mode(0), PMU_EXACT);
  EXPECT_THAT(node.counting->charge_reader(0),
              testing::AllOf(testing::Gt(0), testing::Lt(when_calm / 2)));
}

TEST_F(ProfileControl, InAStormOfFaultsTheirEventIsOnForAPartOfTheTimeAndWeighsMore) {
  node.kernel.loads = {{{{"/a", 1, 1e6, 400'000}}}};
  node.start();
  node.run(2s);
  const double weight_before = weight(kFaults);
  const double faults_before = node.kernel.truth["/a"].faults;
  EXPECT_LT(node.cost_of_running(20s, 0), EngineOptions::kDefaultBudget);
  EXPECT_EQ(node.probe().cpus[0].fault_duty_shift, 5);
  EXPECT_NEAR((weight(kFaults) - weight_before) / (node.kernel.truth["/a"].faults - faults_before),
              1, 0.01);

  node.kernel.loads[0].tasks[0].faults_per_cpu_second = 1000;
  node.run(10s);
  EXPECT_EQ(node.probe().cpus[0].fault_duty_shift, 0);
  EXPECT_THAT(node.kernel.events.on(0), testing::Each(testing::Field(&FakeEvent::enabled, true)));
}

TEST_F(ProfileControl, TheClocksPeriodKeepsChanging) {
  node.start();
  std::set<uint64_t> periods;
  for (int round = 0; round < 10; ++round) {
    node.run(2500ms);
    periods.insert(node.probe().profile_clock_ns);
  }
  EXPECT_EQ(periods.size(), 10);
}

TEST_F(ProfileControl, GoesOnAfterHotplugAndAfterAStorm) {
  node.kernel.loads[0].tasks[0].faults_per_cpu_second = 1000;
  node.start();
  const auto expect_all_sampled = [this] {
    const std::array before = {weight(kClock), weight(kFaults), weight(kWalks)};
    node.run(1s);
    for (const size_t event : {kClock, kFaults, kWalks}) EXPECT_GT(weight(event), before.at(event));
  };
  node.kernel.set_online(0, false);
  node.kernel.set_online(0, true);
  expect_all_sampled();

  node.kernel.loads[0].calls_per_second[PMU_HOOK_SWITCH] = kStorm;
  node.run(2s);
  EXPECT_EQ(node.mode(0), PMU_SAMPLED);
  node.kernel.loads[0].calls_per_second[PMU_HOOK_SWITCH] = kCalm;
  node.run(30s);
  EXPECT_EQ(node.mode(0), PMU_EXACT);
  expect_all_sampled();
}

}  // namespace
}  // namespace pmuscope::test

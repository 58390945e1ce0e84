// QEMU's riscv64 PMU counts the misses of the emulator's own TLB, which the workload controls.
// These checks hold at any speed of the emulator.

#include <fstream>

#include "hardware/known_steps.h"
#include "hardware/reopening.h"
#include "kernel/storm.h"

namespace pmuscope::test {
namespace {

constexpr double kRounding = 1e-6;

// Each step misses once. The kernel adds far fewer misses than counting each step twice would.
auto once_for_each(long steps) { return between(steps, 2 * steps - 1); }

void expect_misses_go_to_their_maker(const std::string& kind, const std::string& stem) {
  constexpr long kMisses = 500'000;
  Exporter exporter({kNoBudget});
  const KnownSteps loud("loud", kMisses, {kind, "--cpu=1", "--yield-every=10000"});
  const KnownSteps quiet("quiet", kMisses, {kind, "--cpu=1", "--yield-every=10000", "--quiet"});
  const Counted counted(exporter, {&loud, &quiet});
  EXPECT_THAT(counted.cgroup(stem, loud), once_for_each(kMisses));
  EXPECT_EQ(counted.process(stem, loud), counted.cgroup(stem, loud));
  EXPECT_THAT(counted.cgroup(stem, quiet), between(1, kMisses - 1)) << "a switch empties this TLB";
  EXPECT_EQ(counted.increase("pmuscope_cgroup_" + stem + "_total"),
            counted.increase("pmuscope_node_" + stem + "_total"));
  EXPECT_NEAR(counted.coverage("cycles", loud), 1, kRounding);
}

TEST(Riscv64, DataMissesGoToTheirMaker) { expect_misses_go_to_their_maker("data", "dtlb_walks"); }

TEST(Riscv64, InstructionMissesGoToTheirMaker) {
  expect_misses_go_to_their_maker("instruction", "itlb_walks");
}

TEST(Riscv64, AnEventNamedInTwoWaysCountsUnderBoth) {
  constexpr long kMisses = 200'000;
  Exporter exporter({kNoBudget, "--events=dtlb-walks,dTLB-load-misses"});
  const KnownSteps loud("loud", kMisses, {"data"});
  const Counted counted(exporter, {&loud});
  EXPECT_THAT(counted.cgroup("dtlb_walks", loud), once_for_each(kMisses));
  EXPECT_THAT(counted.cgroup("dtlb_load_misses", loud), once_for_each(kMisses));
  EXPECT_EQ(
      exporter.scrape().count("pmuscope_event_info",
                              {{"encoding", "generic:dTLB-load-misses+generic:dTLB-store-misses"}}),
      1U);
}

TEST(Riscv64, OverflowsGoToTheirMakersWithTheHookDetached) {
  Exporter exporter({kTinyBudget, "--events=dtlb-walks:u"});
  const TestCgroup first("first");
  const TestCgroup second("second");
  const TestCgroup stopped("stopped");
  const Words storm = {built("tlb_workload"), "data", "--cpu=1", "--yield-every=200"};
  const std::array children = {first.start(storm), second.start(storm), stopped.start(storm)};
  wait_until_detached(exporter, "on_switch");
  children.back()->stop();
  const Scrape before = exporter.scrape();
  const auto growth = [&](const Scrape& scrape, const TestCgroup& cgroup) {
    return scrape.cgroup("dtlb_walks_u", cgroup.path()) -
           before.cgroup("dtlb_walks_u", cgroup.path());
  };
  const Scrape after = exporter.scrape_until("a sample of each", [&](const Scrape& scrape) {
    return growth(scrape, first) > 0 && growth(scrape, second) > 0;
  });
  EXPECT_EQ(growth(after, stopped), 0);
  EXPECT_GT(after.sum("pmuscope_sampling_period"), 0);
}

TEST(Riscv64, ReleasedCountersAreFreeForOthersAndComeBack) {
  constexpr long kMisses = 200'000;
  Exporter exporter({kNoBudget, "--events=dtlb-walks"});
  // On this PMU an event counts only for the process that opened it first.
  const auto another_can_count = [] {
    Child check(
        {built("pmuscope"), "check", "--events=dtlb-walks", "--web.listen-address=127.0.0.1:0"});
    check.wait();
    return check.output().find("absent") == std::string::npos;
  };
  EXPECT_FALSE(another_can_count());
  release_counters(exporter, "10m");
  EXPECT_TRUE(another_can_count());
  const KnownSteps unseen("unseen", kMisses, {"data"});
  EXPECT_NEAR(Counted(exporter, {&unseen}).coverage("dtlb_walks", unseen), 0, kRounding);

  release_counters(exporter, "0s");
  const KnownSteps loud("loud", kMisses, {"data"});
  const Counted counted(exporter, {&loud});
  EXPECT_THAT(counted.cgroup("dtlb_walks", loud), once_for_each(kMisses));
  EXPECT_NEAR(counted.coverage("dtlb_walks", loud), 1, kRounding);
}

TEST(Riscv64, ACpuThatComesBackCountsAgain) {
  if (!is_guest()) GTEST_SKIP() << "it takes a CPU offline";
  constexpr long kMisses = 200'000;
  Exporter exporter({kNoBudget});
  exporter.scrape();
  take_cpu_1_offline_and_back();
  const KnownSteps loud("loud", kMisses, {"data", "--cpu=1"});
  EXPECT_THAT(Counted(exporter, {&loud}).cgroup("dtlb_walks", loud), once_for_each(kMisses));
}

}  // namespace
}  // namespace pmuscope::test

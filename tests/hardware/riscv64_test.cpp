// QEMU's riscv64 PMU counts the misses of the emulator's own TLB, which the workload controls.

#include <climits>
#include <fstream>

#include "hardware/known_steps.h"

namespace pmuscope::test {
namespace {

void expect_misses_go_to_their_maker(const std::string& kind, const std::string& stem) {
  constexpr long kMisses = 500'000;
  Exporter exporter;
  const KnownSteps loud("loud", kMisses, {kind, "--cpu=1", "--yield-every=10000"});
  const KnownSteps quiet("quiet", kMisses, {kind, "--cpu=1", "--rate=2500000", "--quiet"});
  const Counted counted(exporter, {&loud, &quiet});
  expect_within(5, kMisses, counted.cgroup(stem, loud), stem + " of the cgroup");
  expect_within(5, kMisses, counted.process(stem, loud), stem + " of the process");
  std::cout << stem << " of the quiet cgroup: " << counted.cgroup(stem, quiet) / kMisses << "\n";
  EXPECT_LT(counted.cgroup(stem, quiet), kMisses / 10);
  EXPECT_GT(counted.cgroup(stem, quiet), 0) << "each switch empties this TLB";
  EXPECT_GT(counted.cgroup("context_switches", quiet), 1) << "they did not share the CPU";
  EXPECT_THAT(counted.coverage("cycles", loud), within_percent(5, 1));
}

TEST(Riscv64, DataMissesGoToTheirMaker) { expect_misses_go_to_their_maker("data", "dtlb_walks"); }

TEST(Riscv64, InstructionMissesGoToTheirMaker) {
  expect_misses_go_to_their_maker("instruction", "itlb_walks");
}

TEST(Riscv64, AnEventNamedInTwoWaysCountsUnderBoth) {
  constexpr long kMisses = 200'000;
  Exporter exporter({"--events=dtlb-walks,dTLB-load-misses"});
  const KnownSteps loud("loud", kMisses, {"data"});
  const Counted counted(exporter, {&loud});
  expect_within(5, kMisses, counted.cgroup("dtlb_walks", loud), "dtlb_walks");
  expect_within(5, kMisses, counted.cgroup("dtlb_load_misses", loud), "dtlb_load_misses");
  EXPECT_EQ(
      exporter.scrape().count("pmuscope_event_info",
                              {{"encoding", "generic:dTLB-load-misses+generic:dTLB-store-misses"}}),
      1U);
}

TEST(Riscv64, AStormIsEstimatedWithinTheBudget) {
  constexpr long kMisses = 6'000'000;
  Exporter exporter({"--events=dtlb-walks:u", "--overhead.budget=1"});
  const KnownSteps loud("loud", kMisses, {"data", "--cpu=1", "--yield-every=400"});
  const KnownSteps quiet("quiet", LONG_MAX, {"data", "--cpu=1", "--yield-every=400", "--quiet"});
  const double exact_before = exporter.scrape().sum("pmuscope_exact_seconds_total");
  const double start = seconds_on(CLOCK_MONOTONIC);
  const Counted counted(exporter, {&loud}, [&] { quiet.start(); });
  const double exact_seconds = exporter.scrape().sum("pmuscope_exact_seconds_total") - exact_before;
  EXPECT_LT(exact_seconds, (seconds_on(CLOCK_MONOTONIC) - start) / 2) << "no storm was estimated";
  expect_within(15, kMisses, counted.cgroup("dtlb_walks_u", loud), "misses in a storm");
  std::cout << "its quiet side: " << counted.cgroup("dtlb_walks_u", quiet) / kMisses << "\n";
  EXPECT_LT(counted.cgroup("dtlb_walks_u", quiet), kMisses / 4);
}

TEST(Riscv64, ACpuThatComesBackCountsAgain) {
  if (std::getenv("PMUSCOPE_GUEST") == nullptr) GTEST_SKIP() << "it takes a CPU offline";
  constexpr long kMisses = 200'000;
  Exporter exporter;
  exporter.scrape();
  for (const char* state : {"0", "1"}) {
    ASSERT_TRUE(std::ofstream("/sys/devices/system/cpu/cpu1/online") << state << std::flush);
  }
  const KnownSteps loud("loud", kMisses, {"data", "--cpu=1"});
  expect_within(5, kMisses, Counted(exporter, {&loud}).cgroup("dtlb_walks", loud), "after hotplug");
}

TEST(TwoCounters, ThreeEventsAreScaledAndNeverFall) {
  constexpr long kMisses = 1'500'000;
  const Words stems = {"dtlb_load_misses", "dtlb_store_misses", "itlb_load_misses"};
  Exporter exporter({"--events=dTLB-load-misses,dTLB-store-misses,iTLB-load-misses"});
  for (const auto& [kind, stem] :
       {std::pair("data", stems[0]), std::pair("instruction", stems[2])}) {
    const KnownSteps loud(kind, kMisses, {kind, "--cpu=1"});
    int scrapes = 0;
    const Counted counted(exporter, {&loud}, [&] {
      for (; !loud.is_done(); ++scrapes) exporter.scrape();  // each is checked against the last
    });
    EXPECT_GT(scrapes, 1);
    expect_within(10, kMisses, counted.cgroup(stem, loud), stem + " of the cgroup");
    expect_within(10, kMisses, counted.process(stem, loud), stem + " of the process");
    for (const std::string& group : stems) {
      expect_within(20, 2.0 / 3, counted.coverage(group, loud), "coverage of " + group);
    }
  }
}

}  // namespace
}  // namespace pmuscope::test

// QEMU's riscv64 PMU counts the misses of the emulator's own TLB, which the workload controls.

#include <fstream>

#include "hardware/known_steps.h"
#include "kernel/storm.h"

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

// Three processes on CPU 1 yield to each other after different numbers of misses, with short ones
// between them. A steady one has CPU 0. Returns the misses of each for one of its steps.
std::map<std::string, double> misses_in_a_storm(Exporter& exporter, long rounds,
                                                const std::function<void()>& once_begun) {
  const std::map<std::string, long> steps = {
      {"first", 200}, {"second", 120}, {"third", 80}, {"steady", 200}};
  std::map<std::string, KnownSteps> workloads;
  std::vector<const KnownSteps*> all;
  for (const auto& [name, each] : steps) {
    const Words how = name == "steady"
                          ? Words{"data", "--cpu=0", "--rate=1500000"}
                          : Words{"data", "--cpu=1", "--yield-every=" + std::to_string(each)};
    all.push_back(&workloads.try_emplace(name, name, rounds * each, how).first->second);
  }
  constexpr long kShortSteps = 200'000;
  const long short_ones = rounds / 2500;
  const TestCgroup brief("brief");
  const Counted counted(exporter, all, [&] {
    once_begun();
    for (long i = 0; i < short_ones; ++i) {
      const std::string count = "--count=" + std::to_string(kShortSteps);
      brief.start({built("tlb_workload"), "data", "--cpu=1", count})->wait();
    }
  });
  std::map<std::string, double> misses = {
      {"short", exporter.scrape().cgroup("dtlb_walks_u", brief.path()) /
                    static_cast<double>(short_ones * kShortSteps)}};
  for (const auto& [name, workload] : workloads) {
    misses[name] =
        counted.cgroup("dtlb_walks_u", workload) / static_cast<double>(rounds * steps.at(name));
  }
  return misses;
}

TEST(Riscv64, MissesInAStormGoToTheirMakersWithTheHookDetached) {
  // A switch empties this TLB, so there are more misses than steps. An exact run tells how many.
  std::map<std::string, double> exact;
  {
    Exporter exporter({"--events=dtlb-walks:u"});
    exact = misses_in_a_storm(exporter, 10'000, [] {});
  }
  // An owner's error is one over the root of its samples. This storm gives the smallest over 1,000,
  // for an error under 3%. An emulated overflow costs 170 us, so the default budget would need a
  // far longer one, and a budget of 10 would keep the hook.
  Exporter exporter({"--events=dtlb-walks:u", "--overhead.budget=5"});
  const auto sampled = misses_in_a_storm(exporter, 600'000, [&] {
    wait_until("the hook to go", [&] { return !is_attached(exporter, "on_switch"); });
  });
  for (const auto& [name, misses] : exact) {
    EXPECT_THAT(misses, within_percent(20, 1)) << name;
    expect_within(name == "steady" ? 2 : 10, misses, sampled.at(name), name);
  }
}

TEST(Riscv64, ReleasedCountersAreFreeForOthersAndComeBack) {
  constexpr long kMisses = 200'000;
  Exporter exporter({"--events=dtlb-walks"});
  const auto release = [&](const std::string& time) {
    const std::string pid = std::to_string(exporter.process().pid());
    EXPECT_EQ(Child({built("pmuscope"), "release", "--duration=" + time, "--pid=" + pid}).wait(),
              0);
    wait_until("the exporter", [&] {
      return exporter.scrape().sum("pmuscope_counters_released") == (time == "0s" ? 0 : 1);
    });
  };
  // Here an event counts only for whoever opened it first.
  const auto another_can_count = [] {
    Child check(
        {built("pmuscope"), "check", "--events=dtlb-walks", "--web.listen-address=127.0.0.1:0"});
    check.wait();
    return check.output().find("absent") == std::string::npos;
  };
  EXPECT_FALSE(another_can_count());
  release("10m");
  EXPECT_TRUE(another_can_count());
  const KnownSteps unseen("unseen", kMisses, {"data"});
  EXPECT_LT(Counted(exporter, {&unseen}).coverage("dtlb_walks", unseen), 0.01);

  release("0s");
  const KnownSteps loud("loud", kMisses, {"data"});
  const Counted counted(exporter, {&loud});
  expect_within(5, kMisses, counted.cgroup("dtlb_walks", loud), "after a release");
  EXPECT_THAT(counted.coverage("dtlb_walks", loud), within_percent(5, 1));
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

TEST(TwoCounters, SamplesAreScaledToo) {
  constexpr long kMisses = 15'000'000;
  Exporter exporter({"--events=dTLB-load-misses:u,dTLB-store-misses:u,iTLB-load-misses:u",
                     "--overhead.budget=5"});
  const KnownSteps first("first", kMisses, {"data", "--cpu=1", "--yield-every=200"});
  const KnownSteps second("second", kMisses, {"data", "--cpu=1", "--yield-every=200"});
  const Counted counted(exporter, {&first, &second},
                        [&] { wait_until("sampling", [&] { return !is_exact(exporter); }); });
  for (const KnownSteps* one : {&first, &second}) {
    expect_within(20, kMisses, counted.cgroup("dtlb_load_misses_u", *one), "sampled and scaled");
    expect_within(20, 2.0 / 3, counted.coverage("dtlb_load_misses_u", *one), "its coverage");
  }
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

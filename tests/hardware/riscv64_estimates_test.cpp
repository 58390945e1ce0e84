// Estimates from QEMU's riscv64 PMU, and how close its counts come to the workload's own misses.

#include "hardware/known_steps.h"
#include "hardware/reopening.h"
#include "kernel/storm.h"

namespace pmuscope::test {
namespace {

// The kernel's misses in the workload's time come on top of the known ones.
void expect_few_misses_more(const std::string& kind, const std::string& stem) {
  constexpr long kMisses = 500'000;
  Exporter exporter({kNoBudget});
  const KnownSteps loud("loud", kMisses, {kind, "--cpu=1", "--yield-every=10000"});
  const KnownSteps quiet("quiet", kMisses, {kind, "--cpu=1", "--rate=2500000", "--quiet"});
  const Counted counted(exporter, {&loud, &quiet});
  expect_within(5, kMisses, counted.cgroup(stem, loud), stem + " of the cgroup");
  std::cout << stem << " of the quiet cgroup: " << counted.cgroup(stem, quiet) / kMisses << "\n";
  EXPECT_LT(counted.cgroup(stem, quiet), kMisses / 10);
}

TEST(Riscv64Estimates, DataMissesAreClose) { expect_few_misses_more("data", "dtlb_walks"); }

TEST(Riscv64Estimates, InstructionMissesAreClose) {
  expect_few_misses_more("instruction", "itlb_walks");
}

TEST(Riscv64Estimates, MissesAreCloseUnderTwoNamesAfterAReleaseAndAfterHotplug) {
  if (!is_guest()) GTEST_SKIP() << "it takes a CPU offline";
  constexpr long kMisses = 500'000;
  Exporter exporter({kNoBudget, "--events=dtlb-walks,dTLB-load-misses"});
  const auto expect_close = [&](const std::string& when) {
    const KnownSteps loud(when, kMisses, {"data", "--cpu=1"});
    const Counted counted(exporter, {&loud});
    for (const std::string stem : {"dtlb_walks", "dtlb_load_misses"}) {
      expect_within(5, kMisses, counted.cgroup(stem, loud), stem + " " + when);
    }
  };
  expect_close("at-first");
  release_counters(exporter, "10m");
  release_counters(exporter, "0s");
  expect_close("after-release");
  take_cpu_1_offline_and_back();
  expect_close("after-hotplug");
}

// Three processes on CPU 1 yield to each other after different numbers of misses, with short-lived
// processes between them. A steady process runs on CPU 0. Returns each one's misses per step.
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

TEST(Riscv64Estimates, MissesInAStormGoToTheirMakersWithTheHookDetached) {
  // A switch empties this TLB, so there are more misses than steps. An exact run tells how many.
  std::map<std::string, double> exact;
  {
    Exporter exporter({kNoBudget, "--events=dtlb-walks:u"});
    exact = misses_in_a_storm(exporter, 10'000, [] {});
  }
  // An owner's relative error is one over the square root of its samples. This storm gives the
  // smallest owner over 1,000 samples, for an error under 3%. An emulated overflow costs 170 us, so
  // the default budget would need a far longer storm, and a budget of 10 would leave the hook
  // attached.
  Exporter exporter({"--events=dtlb-walks:u", "--overhead.budget=5"});
  const auto sampled =
      misses_in_a_storm(exporter, 600'000, [&] { wait_until_detached(exporter, "on_switch"); });
  for (const auto& [name, misses] : exact) {
    EXPECT_NEAR(misses, 1, 0.2) << name;
    expect_within(name == "steady" ? 2 : 10, misses, sampled.at(name), name);
  }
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
  Exporter exporter({kNoBudget, "--events=dTLB-load-misses,dTLB-store-misses,iTLB-load-misses"});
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

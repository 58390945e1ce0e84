// Checks CPU hotplug, suspends and preempted BPF programs, on a fake kernel and a fake clock.

#include "base/error.h"
#include "unit/counting/engine/fake_node.h"

namespace pmuscope::test {
namespace {

class TwoCpus : public testing::Test {
 protected:
  TwoCpus() { node.kernel.loads = {pair_of("/a", "/b", kCalm), pair_of("/c", "/d", kCalm)}; }

  void start_and_scrape() {
    node.start();
    node.run(1s);
    node.scrape();
  }

  size_t hardware_counters(int cpu) {
    return std::ranges::count(node.kernel.events.on(cpu), FakeEvent::Kind::kHardware,
                              &FakeEvent::kind);
  }

  FakeNode node;
};

using Hotplug = TwoCpus;

TEST_F(Hotplug, ACpuThatGoesAndReturnsLosesNothingAndLeaksNoEvent) {
  start_and_scrape();
  const size_t events = node.kernel.events.on(1).size();
  for (int round = 0; round < 3; ++round) {
    node.run(100ms);
    node.kernel.set_online(1, false);
    node.run(1s);
    EXPECT_EQ(node.scrape().cpus, 1);
    EXPECT_THAT(node.kernel.events.on(1), testing::IsEmpty());
    node.kernel.set_online(1, true);
    node.run(1s);
    EXPECT_EQ(node.scrape().cpus, 2);
  }
  EXPECT_EQ(node.kernel.events.on(1).size(), events);
  for (const char* cgroup : {"/a", "/c", "/d"}) node.expect_exact(cgroup);
}

TEST_F(Hotplug, ACpuThatIsBackBeforeTheExporterWakesIsOpenedAgain) {
  start_and_scrape();
  node.kernel.set_online(1, false);
  node.kernel.set_online(1, true);
  node.run(1s);
  node.expect_exact("/c");
}

TEST_F(Hotplug, ACpuThatWasOfflineAtTheStartJoins) {
  node.kernel.offline_at_start = {1};
  start_and_scrape();
  EXPECT_EQ(node.report.cpus, 1);
  node.kernel.set_online(1, true);
  node.run(1s);
  node.expect_exact("/c");
}

TEST_F(Hotplug, ACpuThatReturnsInAStormIsSampledAndItsQueueIsSampled) {
  node.kernel.loads[1] = pair_of("/c", "/d", kStorm);
  start_and_scrape();
  node.kernel.set_online(1, false);
  node.kernel.set_online(1, true);
  const double overflows = node.calls(1, PMU_HOOK_OVERFLOW);
  const double queue_samples = node.calls(1, PMU_HOOK_QUEUE);
  node.run(2s);
  EXPECT_EQ(node.mode(1), PMU_SAMPLED);
  EXPECT_GT(node.calls(1, PMU_HOOK_OVERFLOW), overflows + 100);
  EXPECT_GT(node.calls(1, PMU_HOOK_QUEUE), queue_samples + 100);
}

TEST_F(Hotplug, CountersThatDoNotOpenAgainLowerTheCoverageUntilTheyDo) {
  start_and_scrape();
  node.kernel.refusing_cpus = {1};
  node.kernel.set_online(1, false);
  node.kernel.set_online(1, true);
  node.run(2s);
  const Totals totals = node.scrape().snapshot.node;
  // Of six CPU-seconds, two were not counted.
  EXPECT_NEAR(totals.counted_ns[0] / totals.events[FakeNode::kCpuTime].value(), 4.0 / 6, 0.01);
  EXPECT_EQ(node.missing("/a"), 0);
  node.kernel.refusing_cpus.clear();
  node.expect_exact_from_now("/c");
}

TEST_F(Hotplug, CountersThatDoNotOpenAtTheStartAreAnError) {
  node.kernel.refusing_cpus = {1};
  EXPECT_THROW(node.start(), Error);
}

using Resume = TwoCpus;

TEST_F(Resume, MakesNoSpikeAndCountingGoesOn) {
  start_and_scrape();
  node.kernel.suspend(1h);
  node.run(1s);
  node.scrape();
  for (const char* cgroup : {"/a", "/b"}) {
    EXPECT_GE(node.missing(cgroup), 0) << cgroup;
    node.expect_exact_from_now(cgroup);
  }
  node.expect_exact("/c");
}

TEST_F(Resume, OpensTheFirstCpusCountersAgain) {
  start_and_scrape();
  const auto before = node.bpf().cpus[0].counters[0];
  node.kernel.suspend(1h);
  node.run(300ms);
  EXPECT_FALSE(before->is_open());
  EXPECT_EQ(hardware_counters(0), 1);
}

using Release = TwoCpus;

TEST_F(Release, ClosesTheHardwareCountersUntilItsTime) {
  start_and_scrape();
  node.run(500ms);
  node.counting->release_counters(node.clocks.now() + 10s);
  node.expect_exact("/a");
  node.run(9s);
  EXPECT_FALSE(node.scrape().holds_hardware);
  EXPECT_EQ(hardware_counters(0) + hardware_counters(1), 0);
  EXPECT_EQ(node.shown("/a", FakeNode::kCpuTime), node.kernel.truth["/a"].cpu_ns);
  node.run(2s);
  node.expect_exact_from_now("/a");
  EXPECT_TRUE(node.report.holds_hardware);
}

using Drain = TwoCpus;

TEST_F(Drain, ABusyFlushMakesCountsLateAndLosesNone) {
  start_and_scrape();
  const double before = node.shown("/a");
  node.bpf().cpus[1].busy = true;
  for (int scrapes = 0; scrapes < 3; ++scrapes) {
    node.run(1s);
    node.scrape();
  }
  EXPECT_EQ(node.shown("/a"), before);
  node.bpf().cpus[1].busy = false;
  for (const char* cgroup : {"/a", "/c"}) node.expect_exact(cgroup);
}

TEST_F(Drain, APreemptedWriterIsWaitedForOnlyBrieflyAndLosesNothing) {
  start_and_scrape();
  node.run(1s);
  __u64& writers = node.bpf().cpus[1].stats.totals.writers[node.bpf().epoch()];
  writers = 1;
  const Time began = node.clocks.now();
  node.scrape();
  EXPECT_LT(node.clocks.now() - began, 20ms);
  EXPECT_GT(node.missing("/a"), 0);
  writers = 0;
  node.expect_exact("/a");
}

TEST_F(Drain, ASweepStartsAgainWhenThreadsEndUnderItButNotForEver) {
  start_and_scrape();
  node.run(1s);
  node.bpf().sweeps_to_lose = 3;
  node.expect_exact("/a");
  node.run(1s);
  node.bpf().sweeps_to_lose = 1000;
  node.scrape();
  EXPECT_EQ(node.bpf().sweeps_to_lose, 1000 - 8);
  EXPECT_LT(node.shown("/a", FakeNode::kCpuTime), node.kernel.truth["/a"].cpu_ns);
  node.bpf().sweeps_to_lose = 0;
  node.expect_exact("/a");
}

TEST_F(Drain, MoreCgroupsThanRowsBetweenTwoScrapesAllKeepTheirCounts) {
  node.options.table_rows = 16;
  node.start();
  constexpr int kJobs = 100;
  for (int job = 0; job < kJobs; ++job) {
    node.kernel.loads[1] = {{{"/job" + std::to_string(job)}}};
    node.run(100ms);
  }
  for (int job = 0; job < kJobs; ++job) node.expect_exact("/job" + std::to_string(job));
}

}  // namespace
}  // namespace pmuscope::test

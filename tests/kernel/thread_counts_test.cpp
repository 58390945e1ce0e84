// Compares CPU time, faults and switches with the kernel's own statistics.

#include <linux/magic.h>
#include <linux/membarrier.h>
#include <sys/vfs.h>

#include "counting/engine/engine.h"
#include "kernel/audit.h"
#include "kernel/storm.h"

namespace pmuscope::test {
namespace {

const Words kWork = {"faults=20000", "sleeps=200"};

class InAStorm : public testing::TestWithParam<std::string> {};

TEST_P(InAStorm, BothSidesAndANeighbourInBurstsAreExact) {
  Exporter exporter;
  const TestCgroup cgroup("bursts");
  const Audited neighbour(exporter, cgroup, {"pin=1", "bursts=20", "sleeps=200", "stop"});
  Storm storm(GetParam(), 1);
  storm.signal(SIGSTOP);
  const Audit faulting(exporter, storm.faulting, storm.pair->pid());
  const Audit other(exporter, storm.other, storm.other_pid);
  storm.signal(SIGCONT);
  EXPECT_THAT(neighbour.run_to_stop().at("page_faults"), faults_and_start(20 * 200));
  other.wait_for_more("context_switches", 1000);
  storm.signal(SIGSTOP);
  faulting.expect_exact();
  other.expect_exact();
  storm.signal(SIGCONT);
  storm.end();
  EXPECT_THAT(exporter.scrape().cgroup("page_faults", storm.faulting.path()),
              faults_and_start(storm.faults));
}

INSTANTIATE_TEST_SUITE_P(Cpus, InAStorm, testing::Values("1", "1,0"));

TEST(ThreadCounts, AThreadThatWorksBrieflyWhileCountersAreSampledAndSleepsForGood) {
  Exporter exporter({kTinyBudget, "--process.by=pid", "--events=default,page-faults:u"});
  const TestCgroup cgroup("asleep");
  const Audited sleeper(exporter, cgroup, {"pin=1", "faults=50", "spin=0.002", "stop"});
  const Storm storm("1");
  wait_until_detached(exporter, "on_switch");
  EXPECT_GE(sleeper.run_to_stop().at("cpu_seconds"), 2'000'000);

  const Scrape scrape = exporter.scrape();
  const LabelMap pid = {{"pid", std::to_string(sleeper.child->pid())}};
  for (const std::string stem : {"page_faults", "context_switches"}) {
    EXPECT_EQ(scrape.sum("pmuscope_process_" + stem + "_total", pid),
              counts_of(sleeper.child->pid()).at(stem));
  }
}

TEST(ThreadCounts, AZombieIsCountedWholeAndOnce) {
  Exporter exporter;
  const TestCgroup cgroup("zombie");
  const Audited zombie(exporter, cgroup, kWork + Words{"hold=32"});
  const Counts unreaped = zombie.run_to_stop();
  EXPECT_GE(unreaped.at("page_faults"), 20000);
  zombie.child->wait();
  // The kernel frees the task after an RCU grace period, and each of these calls waits for one.
  for (int i = 0; i < 3; ++i) ::syscall(SYS_membarrier, MEMBARRIER_CMD_GLOBAL, 0, 0);
  EXPECT_EQ(zombie.audit.ours(exporter.scrape()), unreaped);
}

TEST(ThreadCounts, AnExecByASecondThread) {
  Exporter exporter({kNoBudget});
  const TestCgroup cgroup("exec");
  const TempDir directory;
  const std::string second = directory.path() + "/second";
  std::filesystem::create_symlink(built("workload"), second);
  // The thread execs while the first one waits to join it.
  const Words later = {"threads=1", "faults=5000", "exec=" + second, "faults=8000", "sleeps=200"};
  Audited(exporter, cgroup, Words{"name=first"} + kWork + later).run_to_end();
  const Scrape scrape = exporter.scrape();
  EXPECT_THAT(scrape.process("page_faults", cgroup.path(), "first"), faults_and_start(25000));
  EXPECT_THAT(scrape.process("page_faults", cgroup.path(), "second"), faults_and_start(8000));
}

class SleepingThreads : public testing::TestWithParam<int> {};

TEST_P(SleepingThreads, ThatAreMovedLeaveTheirPartBehind) {
  Exporter exporter({kNoBudget});
  const TestCgroup from("from");
  const TestCgroup to("to");
  const Words threads = {"idlers=" + std::to_string(GetParam()), "threads=1"};
  const Words after = {"stop", "faults=9000", "sleeps=200", "stop"};
  const Audited process(exporter, from, threads + kWork + after);
  process.child->resume();
  process.child->wait_for_stop();
  const Counts first_part = process.audit.kernels();

  // The hook leaves threads beyond the 256th to a sweep, which happens at the next scrape at the
  // latest. After the first scrape, that sweep skips sleeping threads unless the hook has requested
  // it.
  const bool needs_sweep = GetParam() > 256;
  if (needs_sweep) exporter.scrape();
  to.write("cgroup.procs", std::to_string(process.child->pid()));
  if (needs_sweep) exporter.scrape();
  process.child->resume();
  process.child->wait_for_stop();

  const Scrape scrape = exporter.scrape();
  EXPECT_EQ(process.audit.ours(scrape), first_part);
  EXPECT_EQ(counts_of(scrape, to), process.audit.kernels() - first_part);
  EXPECT_THAT(scrape.cgroup("page_faults", to.path()), faults_and_start(9000));
}

INSTANTIATE_TEST_SUITE_P(Threads, SleepingThreads, testing::Values(2, 300));

TEST(ThreadCounts, AProcessWhoseFirstThreadHasExitedIsMovedToo) {
  Exporter exporter({kNoBudget});
  const TestCgroup from("from");
  const TestCgroup to("to");
  const auto child = from.start_workload({"beside=2", "stop", "fault-rate=20000", "exit-thread"});
  const std::string pid = std::to_string(child->pid());
  child->wait_for_stop();
  child->resume();
  wait_until("the first thread to exit", [&] {
    return read_kernel_file("/proc/" + pid + "/stat")->find(") Z ") != std::string::npos;
  });
  const auto faults = [&] { return counts_of(child->pid()).at("page_faults"); };
  const auto take_faults_and_stop = [&] {
    const int64_t goal = faults() + 3000;
    child->resume();
    wait_until("page faults", [&] { return faults() >= goal; });
    child->stop();
    return faults();
  };
  const int64_t before_move = take_faults_and_stop();
  to.write("cgroup.procs", pid);
  const int64_t after_move = take_faults_and_stop() - before_move;
  EXPECT_EQ(exporter.scrape().cgroup("page_faults", to.path()), after_move);
}

TEST(ThreadCounts, AThreadThatIsOlderThanTheExporterCountsFromItsStart) {
  const TestCgroup cgroup("older");
  const auto child = cgroup.start_workload({"faults=20000", "stop", "faults=3000"});
  child->wait_for_stop();
  Exporter exporter;
  child->resume();
  child->wait();
  EXPECT_THAT(exporter.scrape().cgroup("page_faults", cgroup.path()), faults_and_start(3000));
}

TEST(ThreadCounts, FaultsThatTheKernelTakesCountUnlessThereIsAModifier) {
  Exporter exporter({kNoBudget, "--events=default,page-faults:u"});
  const TestCgroup cgroup("populate");
  const Counts counts = Audited(exporter, cgroup, {"populate=50000", "stop"}).run_to_stop();
  constexpr int kMinFaults = 50000 / 16;  // each may bring in the pages around it
  EXPECT_GE(counts.at("page_faults"), kMinFaults);
  EXPECT_THAT(exporter.scrape().cgroup("page_faults_u", cgroup.path()), between(1, kMinFaults - 1));
}

TEST(ThreadCounts, PreemptionsAreTheInvoluntarySwitches) {
  Exporter exporter;
  const TestCgroup cgroup("preempted");
  const Audited rivals(exporter, cgroup, {"pin=1", "beside=1", "spin=1000", "spin=1000"});
  rivals.child->resume();
  rivals.audit.wait_for_more("preemptions", 20);
  rivals.child->stop();
  const Counts counts = rivals.audit.expect_exact();
  EXPECT_GT(counts.at("context_switches"), counts.at("preemptions")) << "a stop is voluntary";
  EXPECT_EQ(exporter.scrape().count("pmuscope_process_preemptions_total"), 0);
}

TEST(ThreadCounts, SystemTimeIsWhatTheKernelBooked) {
  Exporter exporter;
  const TestCgroup cgroup("system");
  const Audited process(exporter, cgroup, {"spin=0.05", "kernel=1000"});
  process.child->resume();
  process.audit.wait_for_more("system_seconds", kSomeCpuNs);
  process.child->stop();
  process.audit.expect_exact();
}

TEST(ThreadCounts, MajorFaultsAreThoseThatRead) {
  struct statfs place {};
  require(::statfs(built(".").c_str(), &place) == 0, "statfs");
  if (place.f_type == TMPFS_MAGIC) GTEST_SKIP() << "the build directory has no disk to read";
  Exporter exporter;
  const TestCgroup cgroup("major");
  const std::string file = built("majors-" + std::to_string(::getpid()));
  const Audited process(exporter, cgroup, {"faults=5000", "majors=" + file, "stop"});
  EXPECT_GE(process.run_to_stop().at("major_faults"), 200);
}

// Closes the switch hook's link without the engine's knowledge, which simulates a kernel that does
// not deliver switches.
void withhold_all_switches() {
  const auto links = links_to(::getpid(), "on_stat_switch");
  ASSERT_EQ(links.size(), 1);
  ::dup2(STDERR_FILENO, links.begin()->first);
}

TEST(WithheldSwitches, AreCountedAndCostATargetNothing) {
  const TestCgroup cgroup("withheld");
  const TestCgroup neighbour("neighbour");
  EngineOptions options{.events = "page-faults", .process_by = PMU_BY_NONE, .budget = std::nullopt};
  options.host.cgroupfs = test_hierarchy();
  options.target = cgroup_filter(cgroup.directory());
  Engine engine(options);
  const auto child = cgroup.start_workload(Words{"forever", "stop"} + kWork);
  child->wait_for_stop();
  const auto work = [&] {
    const Counts earlier = counts_of(child->pid());
    child->resume();
    child->wait_for_stop();
    return counts_of(child->pid()) - earlier;
  };
  const auto node_switches = [] { return number_after("ctxt ", "/proc/stat"); };

  const int64_t at_start = node_switches();
  const auto before = engine.collect();
  const Counts seen = work();
  const auto midway = engine.collect();
  // Each of the workload's switches comes with one back to it, and the hook sees at least one.
  EXPECT_LE(midway->missed_switches - before->missed_switches,
            node_switches() - at_start - seen.at("context_switches"));

  withhold_all_switches();
  const int64_t when_withheld = node_switches();
  const Counts unseen = work();
  neighbour.run_workload(kWork);
  const int64_t withheld = node_switches() - when_withheld;
  const auto after = engine.collect();
  EXPECT_THAT(after->missed_switches - midway->missed_switches,
              between(withheld, node_switches() - at_start));

  const Totals totals = growth_between(*before, *after);
  EXPECT_EQ(totals.events.at(1), (seen + unseen).at("context_switches"));
  EXPECT_EQ(totals.events.back(), (seen + unseen).at("page_faults"));
}

}  // namespace
}  // namespace pmuscope::test

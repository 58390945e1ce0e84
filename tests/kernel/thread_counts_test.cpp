// CPU time, faults and switches, against the kernel's own accounts, with default flags.

#include <sys/wait.h>

#include <csignal>

#include "engine/engine.h"
#include "kernel/storm.h"

namespace pmuscope::test {
namespace {

// A cgroup's CPU time by the exporter's count and by the kernel's, where a comparison starts.
struct Account {
  const TestCgroup* cgroup;
  double counted_before = 0;
  double used_before = 0;

  double used() const { return cgroup->cpu_seconds() - used_before; }

  void expect_cpu_time(const Scrape& scrape) const {
    EXPECT_THAT(scrape.cgroup("cpu_seconds", cgroup->path()) - counted_before,
                within_percent(2, used()))
        << cgroup->path();
  }
};

// Of the cgroups, together.
void expect_accounted(const Scrape& scrape, const std::vector<Account>& accounts,
                      const rusage& usage) {
  double faults = 0;
  double switches = 0;
  for (const Account& account : accounts) {
    account.expect_cpu_time(scrape);
    faults += scrape.cgroup("page_faults", account.cgroup->path());
    switches += scrape.cgroup("context_switches", account.cgroup->path());
  }
  EXPECT_THAT(faults, within_percent(2, faults_of(usage)));
  EXPECT_THAT(switches, within_percent(2, static_cast<double>(usage.ru_nvcsw + usage.ru_nivcsw)));
}

// Enough that what a process does before it joins its cgroup is well under 2%.
const Words kWork = {"faults=20000", "sleeps=2000"};

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// Of an ended process, rusage lacks each thread's last switch.
rusage usage_when_stopped(const Child& child) {
  siginfo_t info{};
  rusage usage{};
  child.wait_for_stop();
  ::usleep(200'000);  // until its other threads have stopped too
  require(::syscall(SYS_waitid, P_PID, child.pid(), &info, WSTOPPED | WNOWAIT, &usage) == 0,
          "waitid");
  return usage;
}

// A workload that has moved into its cgroup, and waits. The kernel gives the time of that move to
// the new cgroup and we give it to the old one. In an emulator it can be 10 ms, so it is left out.
struct MovedIn {
  std::unique_ptr<Child> child;
  Account account;

  MovedIn(Exporter& exporter, const TestCgroup& cgroup, const Words& steps)
      : child(cgroup.start_workload(Words{"stop"} + steps)), account{&cgroup} {
    usage_when_stopped(*child);
    account.counted_before = exporter.scrape().cgroup("cpu_seconds", cgroup.path());
    account.used_before = cgroup.cpu_seconds();
  }

  Child& go() const {
    child->signal(SIGCONT);
    return *child;
  }

  rusage run() const {
    EXPECT_EQ(go().wait(), 0) << child->output();
    return child->usage();
  }
};

class InAStorm : public testing::TestWithParam<std::string> {};

TEST_P(InAStorm, BothSidesAndANeighbourInBurstsAreExact) {
  Exporter exporter({kBudget});
  const TestCgroup cgroup("bursts");
  const MovedIn neighbour(exporter, cgroup, {"pin=1", "bursts=100", "sleeps=500"});
  Storm storm(GetParam(), 3, 1);
  const rusage usage = neighbour.run();
  storm.finish();
  const Scrape scrape = exporter.scrape();
  expect_accounted(scrape, {{&storm.faulting}, {&storm.other}}, storm.pair->usage());
  expect_accounted(scrape, {neighbour.account}, usage);
  EXPECT_THAT(scrape.cgroup("page_faults", storm.faulting.path()), faults_and_start(storm.faults));
}

INSTANTIATE_TEST_SUITE_P(Cpus, InAStorm, testing::Values("1", "1,0"));

TEST(ThreadCounts, AThreadThatWorksBrieflyInAStormAndSleepsForGood) {
  Exporter exporter({kBudget, "--process.by=pid"});
  const TestCgroup cgroup("asleep");
  const MovedIn sleeper(exporter, cgroup, {"pin=1", "faults=50", "spin=0.002", "stop"});
  Storm storm("1", 2);
  ::sleep(1);
  const rusage usage = usage_when_stopped(sleeper.go());
  storm.finish();

  const Scrape scrape = exporter.scrape();
  const LabelMap pid = {{"pid", std::to_string(sleeper.child->pid())}};
  EXPECT_GT(sleeper.account.used(), 0.002);
  sleeper.account.expect_cpu_time(scrape);
  EXPECT_EQ(scrape.sum("pmuscope_process_page_faults_total", pid), faults_of(usage));
  EXPECT_EQ(scrape.sum("pmuscope_process_context_switches_total", pid),
            usage.ru_nvcsw + usage.ru_nivcsw);
}

TEST(ThreadCounts, AZombieIsCountedWholeAndOnce) {
  Exporter exporter({kBudget});
  const TestCgroup cgroup("zombie");
  const MovedIn zombie(exporter, cgroup, kWork + Words{"hold=32"});
  zombie.go().wait_for_state('Z');
  const Scrape unreaped = exporter.scrape();
  zombie.child->wait();
  expect_accounted(unreaped, {zombie.account}, zombie.child->usage());
  ::usleep(200'000);  // until the kernel has freed it
  expect_accounted(exporter.scrape(), {zombie.account}, zombie.child->usage());
}

TEST(ThreadCounts, AnExecByASecondThread) {
  Exporter exporter({kBudget});
  const TestCgroup cgroup("exec");
  const TempDir directory;
  const std::string second = directory.path() + "/second";
  std::filesystem::create_symlink(built("workload"), second);
  // The thread execs while the first one waits to join it.
  const Words later = {"faults=5000", "exec=" + second, "faults=8000", "sleeps=500"};
  const MovedIn process(exporter, cgroup, Words{"name=first"} + kWork + Words{"threads=1"} + later);
  const rusage usage = process.run();
  const Scrape scrape = exporter.scrape();
  expect_accounted(scrape, {process.account}, usage);
  EXPECT_THAT(scrape.process("page_faults", cgroup.path(), "first"), faults_and_start(25000));
  EXPECT_THAT(scrape.process("page_faults", cgroup.path(), "second"), faults_and_start(8000));
}

// More than 256 threads are left to a sweep.
class SleepingThreads : public testing::TestWithParam<int> {};

TEST_P(SleepingThreads, ThatAreMovedLeaveTheirPartBehind) {
  Exporter exporter({kBudget});
  const TestCgroup from("from");
  const TestCgroup to("to");
  const std::string idlers = "idlers=" + std::to_string(GetParam());
  const Words after = {"faults=9000", "sleeps=500", "say=done", "stop"};
  const Words before = Words{idlers, "threads=1"} + kWork + Words{"stop"};
  const MovedIn process(exporter, from, before + after);
  usage_when_stopped(process.go());
  to.write("cgroup.procs", std::to_string(process.child->pid()));
  ::usleep(500'000);
  process.go().wait_for_output("done");
  const rusage usage = usage_when_stopped(*process.child);
  const Scrape scrape = exporter.scrape();
  expect_accounted(scrape, {process.account, {&to}}, usage);
  EXPECT_THAT(scrape.cgroup("page_faults", to.path()), faults_and_start(9000));
}

INSTANTIATE_TEST_SUITE_P(Threads, SleepingThreads, testing::Values(2, 300));

TEST(ThreadCounts, AProcessWhoseFirstThreadHasExitedIsMovedToo) {
  Exporter exporter({kBudget});
  const TestCgroup from("from");
  const TestCgroup to("to");
  const auto child = from.start_workload(
      {"beside=4", "sleeps=1000", "faults=3000", "stop", "faults=9000", "exit-thread"});
  child->wait_for_state('Z');
  wait_until("the first part",
             [&] { return exporter.scrape().cgroup("page_faults", from.path()) >= 3000; });
  ::usleep(500'000);  // until it has stopped
  to.write("cgroup.procs", std::to_string(child->pid()));
  child->signal(SIGCONT);
  child->wait();
  EXPECT_THAT(exporter.scrape().cgroup("page_faults", to.path()), faults_and_start(9000));
}

TEST(ThreadCounts, AThreadThatIsOlderThanTheExporterCountsFromItsStart) {
  const TestCgroup cgroup("older");
  const auto child = cgroup.start_workload({"faults=20000", "stop", "faults=3000"});
  child->wait_for_stop();
  Exporter exporter({kBudget});
  child->signal(SIGCONT);
  child->wait();
  EXPECT_THAT(exporter.scrape().cgroup("page_faults", cgroup.path()), faults_and_start(3000));
}

TEST(ThreadCounts, FaultsThatTheKernelTakesCountUnlessThereIsAModifier) {
  Exporter exporter({"--events=page-faults,page-faults:u"});
  const TestCgroup cgroup("populate");
  const rusage usage = cgroup.run_workload({"populate=10000"})->usage();
  const Scrape scrape = exporter.scrape();
  EXPECT_GT(faults_of(usage), 10000 / 16);  // each may bring in the pages around it
  EXPECT_THAT(scrape.cgroup("page_faults", cgroup.path()),
              testing::DoubleNear(faults_of(usage), 50));
  EXPECT_THAT(scrape.cgroup("page_faults_u", cgroup.path()), faults_and_start(1));
}

TEST(ThreadCounts, PreemptionsAreTheInvoluntarySwitches) {
  Exporter exporter({kBudget});
  const TestCgroup cgroup("preempted");
  const auto child =
      cgroup.start_workload({"pin=1", "sleeps=1000", "beside=1", "spin=1", "spin=1", "stop"});
  const rusage usage = usage_when_stopped(*child);
  EXPECT_GT(usage.ru_nivcsw, 20);
  const Scrape scrape = exporter.scrape();
  // Its start, before it joined the cgroup, may have had a few.
  EXPECT_NEAR(scrape.cgroup("preemptions", cgroup.path()), usage.ru_nivcsw, 5);
  EXPECT_EQ(scrape.count("pmuscope_process_preemptions_total"), 0);
}

TEST(ThreadCounts, SystemTimeIsThePartInTheKernel) {
  Exporter exporter({kBudget});
  const TestCgroup cgroup("system");
  const rusage usage = cgroup.run_workload({"spin=1", "kernel=1"})->usage();
  const double truth = static_cast<double>(usage.ru_stime.tv_sec) +
                       1e-6 * static_cast<double>(usage.ru_stime.tv_usec);
  EXPECT_GT(truth, 0.8);
  EXPECT_THAT(exporter.scrape().cgroup("system_seconds", cgroup.path()), within_percent(10, truth));
}

TEST(ThreadCounts, MajorFaultsAreThoseThatRead) {
  if (std::getenv("PMUSCOPE_GUEST") != nullptr) GTEST_SKIP() << "a guest has no disk to read";
  Exporter exporter({kBudget});
  const TestCgroup cgroup("major");
  const std::string file = built("majors-" + std::to_string(::getpid()));
  const rusage usage = cgroup.run_workload({"faults=5000", "majors=" + file})->usage();
  EXPECT_GE(usage.ru_majflt, 200);
  EXPECT_EQ(exporter.scrape().cgroup("major_faults", cgroup.path()), usage.ru_majflt);
}

// To the engine, a hook whose link is closed behind its back is a kernel that withholds switches.
void withhold_all_switches() {
  const auto links = links_to(::getpid(), "on_switch");
  ASSERT_EQ(links.size(), 1);
  ::dup2(STDERR_FILENO, links.begin()->first);
}

TEST(WithheldSwitches, AreCountedAndCostATargetNothing) {
  const TestCgroup cgroup("withheld");
  const TestCgroup neighbour("neighbour");
  EngineOptions options{.events = "page-faults", .process_by = PMU_BY_NONE, .budget = std::nullopt};
  options.cgroupfs = test_hierarchy();
  options.target = cgroup_target(cgroup.directory());
  Engine engine(options);
  const auto before = engine.collect();
  const rusage seen = cgroup.run_workload(kWork)->usage();
  const auto between = engine.collect();
  withhold_all_switches();
  const rusage unseen = cgroup.run_workload(kWork)->usage();
  neighbour.run_workload(kWork);
  const auto after = engine.collect();

  EXPECT_LT(between->missed_switches - before->missed_switches, seen.ru_nvcsw / 2);
  EXPECT_GE(after->missed_switches - between->missed_switches, unseen.ru_nvcsw);
  const Totals totals = growth_between(*before, *after);
  const long switches = seen.ru_nvcsw + seen.ru_nivcsw + unseen.ru_nvcsw + unseen.ru_nivcsw;
  EXPECT_THAT(totals.events.at(1).value_or(0), within_percent(2, static_cast<double>(switches)));
  EXPECT_THAT(totals.events.back().value_or(0),
              within_percent(2, faults_of(seen) + faults_of(unseen)));
}

}  // namespace
}  // namespace pmuscope::test

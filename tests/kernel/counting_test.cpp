// Counts against quantities that are known, or that the kernel keeps by other means.

#include <sched.h>

#include <fstream>

#include "base/cpu_list.h"
#include "base/duration.h"
#include "base/text.h"
#include "kernel/expect.h"
#include "pmu/affinity.h"
#include "workloads/known_work.h"

namespace pmuscope::test {
namespace {

TEST(Counting, CpuTimeMatchesTheSchedulers) {
  Exporter exporter;
  const TestCgroup cgroup("cpu");
  cgroup.run_workload({"threads=2", "spin=1"});
  EXPECT_GE(cgroup.cpu_seconds(), 2);
  EXPECT_THAT(exporter.scrape().cgroup("cpu_seconds", cgroup.path()),
              within_percent(2, cgroup.cpu_seconds()));
}

TEST(Counting, FaultsAndSwitchesMatchAKnownWorkload) {
  Exporter exporter({"--events=page-faults,minor-faults,cpu-migrations"});
  const TestCgroup cgroup("known");
  const rusage usage = cgroup.run_workload({"faults=50000", "sleeps=3000"})->usage();
  const Scrape scrape = exporter.scrape();
  EXPECT_THAT(scrape.cgroup("page_faults", cgroup.path()), within_percent(1, 50000));
  EXPECT_THAT(scrape.process("minor_faults", cgroup.path(), "workload"), within_percent(1, 50000));
  EXPECT_GT(usage.ru_nvcsw, 500);  // an emulator's timer can expire before the task sleeps
  EXPECT_THAT(scrape.cgroup("context_switches", cgroup.path()),
              within_percent(1, static_cast<double>(usage.ru_nvcsw + usage.ru_nivcsw)));
}

TEST(Counting, MigrationsMatchAKnownWorkload) {
  Exporter exporter({"--events=migrations"});
  const TestCgroup cgroup("migrations");
  Words steps;
  for (int i = 0; i < 400; ++i) steps.push_back("pin=" + std::to_string(i % 2));
  cgroup.run_workload(steps);
  EXPECT_THAT(exporter.scrape().cgroup("cpu_migrations", cgroup.path()), within_percent(2, 400));
}

TEST(Counting, ASpinnerThatNeverSwitchesIsUpToDate) {
  Exporter exporter({}, [] { pin(0); });  // confined, and to another CPU
  const TestCgroup cgroup("spinner");
  const auto spinner = cgroup.start_workload({"pin=1", "say=spinning", "spin=1000"});
  spinner->wait_for_output("spinning");
  const sched_param realtime{1};
  ::sched_setscheduler(spinner->pid(), SCHED_FIFO, &realtime);  // where that is allowed
  for (int round = 0; round < 5; ++round) {
    const double goal = cgroup.cpu_seconds() + 0.1;
    wait_until("the spinner", [&] { return cgroup.cpu_seconds() >= goal; });
    const double before = cgroup.cpu_seconds();
    EXPECT_GE(exporter.scrape().cgroup("cpu_seconds", cgroup.path()), before * 0.98);
  }
}

TEST(Counting, ShortProcessesAreAllCounted) {
  Exporter exporter({"--process.by=pid", "--process.max=100000"});
  const TestCgroup cgroup("short");
  const rusage usage = cgroup.run_workload({"forks=500", "name=brief", "faults=100"})->usage();
  const Scrape scrape = exporter.scrape();
  const LabelMap brief = {{"cgroup", cgroup.path()}, {"comm", "brief"}};
  EXPECT_EQ(scrape.count("pmuscope_process_page_faults_total", brief), 500);
  EXPECT_GE(scrape.sum("pmuscope_process_page_faults_total", brief), 500 * 100);
  EXPECT_THAT(scrape.cgroup("page_faults", cgroup.path()),
              within_percent(2, static_cast<double>(usage.ru_minflt + usage.ru_majflt)));
}

TEST(Counting, IdleTimeIsChargedToNobody) {
  const auto idle_seconds = [] {
    return std::stod(split(*read_kernel_file("/proc/uptime"), ' ')[1].data());
  };
  Exporter exporter;
  const Time start = Clock::now();
  const Scrape before = exporter.scrape();
  const double idle_before = idle_seconds();
  ::sleep(1);
  const double idle = idle_seconds() - idle_before;
  const Scrape after = exporter.scrape();
  const double all = to_seconds(Clock::now() - start) * after.sum("pmuscope_cpus");
  const double counted = after.node("cpu_seconds") - before.node("cpu_seconds");
  EXPECT_GT(counted, 0);
  EXPECT_LT(counted, all - idle + 0.05 * all);
  EXPECT_THAT(after.text(), testing::Not(testing::HasSubstr("comm=\"swapper")));
}

// The kernel's own count for the workload's two CPUs, on x86. Linux 5.10 interrupts both.
double shootdowns_received() {
  std::ifstream table("/proc/interrupts");
  for (std::string word; table >> word && word != "TLB:";) {
  }
  double on_cpu0 = 0;
  double on_cpu1 = 0;
  table >> on_cpu0 >> on_cpu1;
  return on_cpu0 + on_cpu1;
}

TEST(Counting, ShootdownsGoToTheCgroupThatIsHit) {
  Exporter exporter({"--events=tlb-shootdowns"});
  const TestCgroup hit("hit");
  const TestCgroup quiet("quiet");
  const double before = shootdowns_received();
  hit.run_workload({"shootdowns=300"});
  [[maybe_unused]] const double received = shootdowns_received() - before;
  {
    // From its start. A CPU that it had left would keep its address space, and need shootdowns.
    const CpuPin pinned(0);
    quiet.run_workload({"faults=20000"});
  }
  const Scrape scrape = exporter.scrape();
#ifdef __x86_64__
  // A flush is left out if the sibling loses its CPU at that moment.
  EXPECT_GT(received, 240);
  EXPECT_THAT(scrape.cgroup("tlb_shootdowns", hit.path()), within_percent(10, received));
  EXPECT_LT(scrape.cgroup("tlb_shootdowns", quiet.path()), 30);
#else
  EXPECT_EQ(scrape.count("pmuscope_cgroup_tlb_shootdowns_total"), 0);
#endif
}

TEST(Counting, AnEventThatIsNotCountedIsAbsentAndReported) {
  Exporter exporter({"--events=CYCLES,dTLB-prefetch-misses,Faults"});
  const TestCgroup cgroup("absent");
  cgroup.run_workload({"faults=5000"});
  const Scrape scrape = exporter.scrape();
  EXPECT_THAT(scrape.cgroup("page_faults", cgroup.path()), faults_and_start(5000));
  for (const std::string stem : {"cycles", "dtlb_prefetch_misses"}) {
    ASSERT_EQ(scrape.count("pmuscope_event_available", {{"event", stem}}), 1);
    EXPECT_EQ(scrape.count("pmuscope_node_" + stem + "_total"),
              scrape.sum("pmuscope_event_available", {{"event", stem}}));
  }
}

TEST(Counting, TheLargestNumberOfCountersPassesTheVerifier) {
  Words flags = fault_counters(64);
  flags.emplace_back("--overhead.budget=100");  // which loads a program for each
  Exporter exporter(flags);
  const TestCgroup cgroup("many");
  cgroup.run_workload({"faults=3000"});
  const Scrape scrape = exporter.scrape();
  EXPECT_THAT(scrape.cgroup("faults0", cgroup.path()), faults_and_start(3000));
  EXPECT_EQ(scrape.cgroup("faults63", cgroup.path()), scrape.cgroup("faults0", cgroup.path()));
}

TEST(Counting, AnExcludedCpuIsLeftAlone) {
  Exporter exporter({"--cpus.exclude=1", "--events=page-faults,page-faults:u"});
  const TestCgroup cgroup("excluded");
  cgroup.run_workload({"pin=0", "faults=1000", "pin=1", "faults=9000", "pin=0", "faults=2000",
                       "pin=1", "faults=9000"});
  const Scrape scrape = exporter.scrape();
  EXPECT_THAT(scrape.cgroup("page_faults", cgroup.path()), faults_and_start(3000));
  EXPECT_THAT(scrape.cgroup("page_faults_u", cgroup.path()), faults_and_start(3000));
  EXPECT_EQ(scrape.sum("pmuscope_cpus"), online_cpus({}).size() - 1);
}

}  // namespace
}  // namespace pmuscope::test

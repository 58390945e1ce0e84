// Compares counts with known quantities, and with those that the kernel keeps by other means.

#include <sched.h>

#include "base/cpu_list.h"
#include "events/perf/affinity.h"
#include "kernel/audit.h"
#include "workloads/known_work.h"

namespace pmuscope::test {
namespace {

TEST(Counting, CpuTimeMatchesTheSchedulers) {
  Exporter exporter;
  const TestCgroup cgroup("cpu");
  const Audited process(exporter, cgroup, {"threads=2", "spin=0.1"});
  EXPECT_GE(process.run_to_end().at("cpu_seconds"), 200'000'000);
}

TEST(Counting, FaultsAndSwitchesMatchAKnownWorkload) {
  Exporter exporter({"--events=default,minor-faults"});
  const TestCgroup cgroup("known");
  const Audited process(exporter, cgroup, {"faults=50000", "sleeps=1000", "stop"});
  const Counts counts = process.run_to_stop();
  EXPECT_THAT(counts.at("page_faults"), faults_and_start(50000));
  EXPECT_GT(counts.at("context_switches"), 0);
  const Scrape scrape = exporter.scrape();
  EXPECT_EQ(
      scrape.cgroup("minor_faults", cgroup.path()),
      scrape.cgroup("page_faults", cgroup.path()) - scrape.cgroup("major_faults", cgroup.path()));
  EXPECT_THAT(scrape.process("minor_faults", cgroup.path(), "workload"), faults_and_start(50000));
}

TEST(Counting, MigrationsMatchAKnownWorkload) {
  Exporter exporter({"--events=migrations"});
  const TestCgroup cgroup("migrations");
  Words steps = {"pin=1", "stop"};
  for (int i = 0; i < 400; ++i) steps.push_back("pin=" + std::to_string(i % 2));
  const auto child = cgroup.start_workload(steps);
  child->wait_for_stop();
  const double before = exporter.scrape().cgroup("cpu_migrations", cgroup.path());
  child->resume();
  EXPECT_EQ(child->wait(), 0);
  EXPECT_EQ(exporter.scrape().cgroup("cpu_migrations", cgroup.path()) - before, 400);
}

TEST(Counting, ASpinnerThatNeverSwitchesIsUpToDate) {
  Exporter exporter({}, [] { pin(0); });  // confined to a CPU other than the spinner's
  const TestCgroup cgroup("spinner");
  const Audited spinner(exporter, cgroup, {"pin=1", "say=spinning", "spin=1000"});
  spinner.child->resume();
  spinner.child->wait_for_output("spinning");
  const sched_param realtime{1};
  ::sched_setscheduler(spinner.child->pid(), SCHED_FIFO, &realtime);  // where that is allowed
  for (int round = 0; round < 5; ++round) {
    spinner.audit.wait_for_more("cpu_seconds", kSomeCpuNs);
    const int64_t before = spinner.audit.kernels().at("cpu_seconds");
    const int64_t counted = spinner.audit.ours(exporter.scrape()).at("cpu_seconds");
    EXPECT_THAT(counted, between(before, spinner.audit.kernels().at("cpu_seconds")));
  }
}

TEST(Counting, ShortProcessesAreAllCounted) {
  Exporter exporter({"--process.by=pid", "--process.max=100000"});
  const TestCgroup cgroup("short");
  Audited(exporter, cgroup, {"forks=500", "name=brief", "faults=100"}).run_to_end();
  const Scrape scrape = exporter.scrape();
  const LabelMap brief = {{"cgroup", cgroup.path()}, {"comm", "brief"}};
  EXPECT_EQ(scrape.count("pmuscope_process_page_faults_total", brief), 500);
  EXPECT_GE(scrape.sum("pmuscope_process_page_faults_total", brief), 500 * 100);
}

TEST(Counting, TheIdleTaskHasNoSeries) {
  Exporter exporter({"--events=default,page-faults:u"});
  const TestCgroup cgroup("sleeping");
  cgroup.run_workload({"sleeps=100"});
  const Scrape scrape = exporter.scrape();
  EXPECT_GT(scrape.process("cpu_seconds", cgroup.path(), "workload"), 0);
  EXPECT_THAT(scrape.text(), testing::Not(testing::HasSubstr("comm=\"swapper")));
}

#ifdef __x86_64__
// A TLB flush reaches a thread only while it runs, so the workload does not determine their number.
TEST(Counting, ShootdownsGoToTheCgroupThatIsHit) {
  Exporter exporter({kNoBudget, "--events=tlb-shootdowns"});
  const TestCgroup hit("hit");
  const TestCgroup quiet("quiet");
  const double received_before = shootdowns_received();
  const Scrape before = exporter.scrape();
  // The quiet cgroup's flushes are local, and the kernel's count leaves those out.
  quiet.run_workload({"pin=0", "faults=20000"});
  Scrape after;
  wait_until("shootdowns", [&] {
    hit.run_workload({"shootdowns=20"});
    after = exporter.scrape();
    return after.cgroup("tlb_shootdowns", hit.path()) >= 40;
  });
  EXPECT_LE(after.node("tlb_shootdowns") - before.node("tlb_shootdowns"),
            shootdowns_received() - received_before);
}
#else
TEST(Counting, ShootdownsAreAbsent) {
  Exporter exporter({"--events=tlb-shootdowns"});
  EXPECT_EQ(exporter.scrape().count("pmuscope_cgroup_tlb_shootdowns_total"), 0);
}
#endif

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
  // With a budget, each counter has a program for its overflows too.
  EXPECT_EQ(Exporter(fault_counters(64)).scrape().count("pmuscope_node_faults63_total"), 1);
  Exporter exporter(fault_counters(64) + Words{kNoBudget});
  const TestCgroup cgroup("many");
  cgroup.run_workload({"faults=3000"});
  const Scrape scrape = exporter.scrape();
  EXPECT_THAT(scrape.cgroup("faults0", cgroup.path()), counted_faults_and_start(scrape, 3000));
  EXPECT_EQ(scrape.cgroup("faults63", cgroup.path()), scrape.cgroup("faults0", cgroup.path()));
}

TEST(Counting, AnExcludedCpuIsLeftAlone) {
  Exporter exporter({kNoBudget, "--cpus.exclude=1", "--events=page-faults,page-faults:u"});
  const TestCgroup cgroup("excluded");
  cgroup.run_workload({"pin=0", "faults=1000", "pin=1", "faults=9000", "pin=0", "faults=2000",
                       "pin=1", "faults=9000"});
  const Scrape scrape = exporter.scrape();
  EXPECT_THAT(scrape.cgroup("page_faults", cgroup.path()), faults_and_start(3000));
  EXPECT_THAT(scrape.cgroup("page_faults_u", cgroup.path()),
              counted_faults_and_start(scrape, 3000));
  EXPECT_EQ(scrape.sum("pmuscope_cpus"), online_cpus({}).size() - 1);
}

}  // namespace
}  // namespace pmuscope::test

// Checks counts whose reference is itself an estimate, or holds only on a quiet machine.

#include "accuracy/bounds.h"
#include "base/duration.h"
#include "events/perf/affinity.h"

namespace pmuscope::test {
namespace {

double tick_seconds() {
  timespec tick{};
  ::clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
  return 1e-9 * static_cast<double>(tick.tv_nsec);
}

// The kernel samples system time at its ticks, and scales it to the exact CPU time for rusage.
TEST(Ticks, SystemTimeIsThePartInTheKernel) {
  Exporter exporter;
  const TestCgroup cgroup("system");
  const rusage usage = cgroup.run_workload({"spin=1", "kernel=1"})->usage();
  const double truth = static_cast<double>(usage.ru_stime.tv_sec) +
                       1e-6 * static_cast<double>(usage.ru_stime.tv_usec);
  EXPECT_GT(truth, 0.8);
  const auto runs = static_cast<double>(1 + usage.ru_nvcsw + usage.ru_nivcsw);
  expect_near(sampling_bound(truth, tick_seconds(), runs), truth,
              exporter.scrape().cgroup("system_seconds", cgroup.path()), "system time");
}

TEST(Ticks, IdleTimeIsChargedToNobody) {
  const auto idle_seconds = [] {
    double up = 0;
    double idle = 0;
    std::ifstream("/proc/uptime") >> up >> idle;
    return idle;
  };
  Exporter exporter;
  const Time start = Clock::now();
  const Scrape before = exporter.scrape();
  const double idle_before = idle_seconds();
  ::sleep(1);
  const double idle = idle_seconds() - idle_before;
  const Scrape after = exporter.scrape();
  const double cpus = after.sum("pmuscope_cpus");
  // On each CPU, both kinds of time may be a tick late. The file has hundredths of a second.
  const double rounding = 2 * tick_seconds() * cpus + 0.01;
  const double counted = after.node("cpu_seconds") - before.node("cpu_seconds");
  EXPECT_GT(counted, 0);
  EXPECT_LT(counted, to_seconds(Clock::now() - start) * cpus - idle + rounding);
}

// Nothing is sampled here. The margin is for what a thread does after its exit is traced, and
// for what the process did before it joined its cgroup.
TEST(EndedThreads, HaveTheKernelsCpuTimeAndSwitches) {
  Exporter exporter;
  const TestCgroup cgroup("ended");
  const rusage usage = cgroup.run_workload({"threads=2", "sleeps=2000", "spin=1"})->usage();
  const Scrape scrape = exporter.scrape();
  expect_within(2, cgroup.cpu_seconds(), scrape.cgroup("cpu_seconds", cgroup.path()), "CPU time");
  expect_within(2, static_cast<double>(usage.ru_nvcsw + usage.ru_nivcsw),
                scrape.cgroup("context_switches", cgroup.path()), "switches");
}

#ifdef __x86_64__
// Nothing is sampled here. The margins are for other programs' shootdowns, which the kernel's count
// includes, and for a flush that is left out because the sibling loses its CPU at that moment.
TEST(Shootdowns, AreAsManyAsTheKernelReceived) {
  Exporter exporter({kNoBudget, "--events=tlb-shootdowns"});
  const TestCgroup hit("hit");
  const TestCgroup quiet("quiet");
  const double before = shootdowns_received();
  hit.run_workload({"shootdowns=300"});
  const double received = shootdowns_received() - before;
  {
    // Pin the workload from its start. A CPU that it had left would keep its address space, and so
    // would receive shootdowns.
    const CpuPin pinned(0);
    quiet.run_workload({"faults=20000"});
  }
  const Scrape scrape = exporter.scrape();
  EXPECT_GT(received, 240);
  expect_within(10, received, scrape.cgroup("tlb_shootdowns", hit.path()), "shootdowns");
  EXPECT_LT(scrape.cgroup("tlb_shootdowns", quiet.path()), 30);
}
#endif

}  // namespace
}  // namespace pmuscope::test

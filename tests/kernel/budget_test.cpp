// Checks events that need a counter, in a storm of switches that is certain to exceed the budget.
// tests/accuracy checks each owner's share, and the return to exact counting, which needs a quiet
// machine.

#include "base/cpu_list.h"
#include "kernel/storm.h"

namespace pmuscope::test {
namespace {

const std::string kCounter = "--events=page-faults,page-faults:u";

// Returns the first scrape in which the cgroup has more of the event than it has now.
Scrape wait_for_a_sample(Exporter& exporter, const std::string& stem, const TestCgroup& cgroup) {
  const double before = exporter.scrape().cgroup(stem, cgroup.path());
  return exporter.scrape_until("a sample of " + cgroup.path(), [&](const Scrape& scrape) {
    return scrape.cgroup(stem, cgroup.path()) > before;
  });
}

// An overflow charges everything that its CPU has counted, so afterwards no older count is pending.
void overflow_on_each_cpu(Exporter& exporter) {
  for (const int cpu : online_cpus({})) {
    const TestCgroup cgroup("overflow" + std::to_string(cpu));
    const Child faulting({built("workload"), "pin=" + std::to_string(cpu),
                          "join=" + cgroup.directory() + "/cgroup.procs", "fault-rate=20000"});
    wait_for_a_sample(exporter, "page_faults_u", cgroup);
  }
}

TEST(Budget, NodeTotalsStayWholeWhenSamplingBegins) {
  Exporter reference({kNoBudget, kCounter});
  const auto faults_now = [&] { return reference.scrape().node("page_faults_u"); };
  // The reference exporter is read before and after, which brackets what the sampled one must show.
  const double outer_start = faults_now();
  Exporter exporter({kTinyBudget, kCounter});
  const double inner_start = faults_now();

  Storm storm("1", 1);
  wait_until_detached(exporter, "on_switch");
  const TestCgroup burst("burst");
  burst.run_workload({"pin=0", "faults=20000"});
  for (int i = 0; i < 5; ++i) wait_for_a_sample(exporter, "page_faults_u", storm.faulting);
  storm.end();

  const double least = faults_now() - inner_start;
  overflow_on_each_cpu(exporter);
  const double counted = exporter.scrape().node("page_faults_u");
  EXPECT_GE(least, 20000);
  EXPECT_THAT(counted, between(least, faults_now() - outer_start));
}

TEST(Budget, ASampleGoesToTheTaskThatMadeTheCounterOverflow) {
  Exporter exporter({kTinyBudget, kCounter});
  const Storm storm("1", 1);
  wait_until_detached(exporter, "on_switch");
  const Scrape before = wait_for_a_sample(exporter, "page_faults_u", storm.faulting);
  Scrape after;
  for (int i = 0; i < 10; ++i) after = wait_for_a_sample(exporter, "page_faults_u", storm.faulting);

  const auto faults_of_other = [&](const std::string& stem) {
    return after.cgroup(stem, storm.other.path()) - before.cgroup(stem, storm.other.path());
  };
  // The other side has half of the CPU, and takes a page fault only if the kernel reclaims one of
  // its pages.
  EXPECT_TRUE(faults_of_other("page_faults_u") == 0 || faults_of_other("page_faults") > 0);
  EXPECT_GT(after.sum("pmuscope_sampling_period", {{"event", "page_faults_u"}}), 0);
  EXPECT_FALSE(is_exact(exporter));
}

// On a sampled CPU each overflow goes either to counting or to the profile.
TEST(Budget, CountingAndTheProfileShareTheOverflowsOfASampledCounter) {
  Exporter exporter({kCounter, "--profile", "--profile.events=page-faults:u"});
  const Storm storm("1", 0);
  wait_until_detached(exporter, "on_switch");
  const TestCgroup late("late");
  const Child faulting({built("workload"), "pin=1", "join=" + late.directory() + "/cgroup.procs",
                        "fault-rate=20000"});
  wait_for_a_sample(exporter, "page_faults_u", late);
  exporter.scrape_until("a stack of " + late.path(), [&](const Scrape& scrape) {
    return scrape.sum("pmuscope_function_page_faults_u_total", {{"cgroup", late.path()}}) > 0;
  });
  EXPECT_FALSE(is_exact(exporter));
}

TEST(Budget, WithExcludedCpusTheHookStaysInPlace) {
  Exporter exporter({kTinyBudget, kCounter, "--cpus.exclude=0"}, [] { pin(0); });
  const Storm storm("1", 1);
  wait_until("sampling", [&] { return !is_exact(exporter); });
  // A later exporter shows that the storm has been long enough to detach a hook.
  Exporter later({kTinyBudget, kCounter});
  wait_until_detached(later, "on_switch");
  wait_for_a_sample(exporter, "page_faults_u", storm.faulting);
  EXPECT_TRUE(is_attached(exporter, "on_switch"));
}

TEST(Budget, ACounterWithNoInterruptIsChargedAtTheTick) {
  if (!has_msr_tsc()) GTEST_SKIP() << "this host has no msr/tsc/";
  Exporter exporter({kTinyBudget, "--events=msr/tsc/"});
  const Storm storm("1");
  wait_until_detached(exporter, "on_switch");
  wait_for_a_sample(exporter, "msr_tsc", storm.faulting);
  const Scrape scrape = wait_for_a_sample(exporter, "msr_tsc", storm.other);
  EXPECT_EQ(scrape.sum("pmuscope_sampling_period", {{"event", "msr_tsc"}}), 0);
}

#ifdef __x86_64__
TEST(Budget, TheHookOnShootdownsGoesInAStorm) {
  Exporter exporter({kTinyBudget, "--events=tlb-shootdowns"});
  const Storm storm("1", 1);
  wait_until_detached(exporter, "on_tlb_flush");
  wait_until("the count to be called an estimate", [&] { return !is_exact(exporter); });
}
#endif

}  // namespace
}  // namespace pmuscope::test

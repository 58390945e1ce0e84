// Checks events that need a counter, during storms of context switches and after them.

#include <set>

#include "accuracy/bounds.h"
#include "kernel/storm.h"

namespace pmuscope::test {
namespace {

// Nearly all faults here are in user mode, so the exact count of all is the truth.
const std::string kFaults = "--events=page-faults,page-faults:u";

// Checks an exporter's sampled page faults, with a bound from the longest period that it was seen
// to use.
class SampledFaults {
 public:
  explicit SampledFaults(Exporter& exporter) : exporter_(exporter) {}

  void watch_until(const std::string& what, const std::function<bool()>& condition) {
    wait_until(what, [&] {
      note_period();
      ::usleep(250'000);  // the budget's interval; scrapes cost too
      return condition();
    });
  }

  void note_period() {
    period_ = std::max(period_, exporter_.scrape().sum("pmuscope_sampling_period"));
  }

  void expect_right(const TestCgroup& cgroup) const {
    const Scrape scrape = exporter_.scrape();
    const double truth = scrape.cgroup("page_faults", cgroup.path());
    const double runs = scrape.cgroup("context_switches", cgroup.path());
    // Some of the faults at a program's start are taken in kernel mode.
    expect_near(sampling_bound(truth, period_, runs) + kStartFaults, truth,
                scrape.cgroup("page_faults_u", cgroup.path()), cgroup.path());
  }

 private:
  Exporter& exporter_;
  double period_ = 1;
};

void wait_for_exact_counting(Exporter& exporter) {
  wait_until("exact counting", [&] {
    ::sleep(2);  // scrapes cost too
    return is_exact(exporter);
  });
}

// An emulator switches too slowly for the default budget to detach the hook, so no guest runs this.
TEST(Storms, OneOfTenSecondsIsSampledAndAttachesOnce) {
  Exporter exporter({kFaults});
  SampledFaults sampled(exporter);
  const auto links = [&] { return links_to(exporter.process().pid(), "on_switch"); };
  std::set<uint32_t> attachments;
  const auto note_attachments = [&] {
    for (const auto& [fd, id] : links()) attachments.insert(id);
  };
  note_attachments();
  Storm often("1", 1, 10);
  Storm seldom("1", 5, 10);
  wait_until_detached(exporter, "on_switch");
  const double exact_seconds = exporter.scrape().sum("pmuscope_exact_seconds_total");

  const TestCgroup brief("brief");
  const TestCgroup steady("steady");
  const auto short_ones = brief.start_workload({"pin=1", "forks=200", "faults=1000"});
  const auto other_cpu = steady.start_workload({"pin=0", "bursts=250"});
  sampled.watch_until("the storm to end", [&] {
    note_attachments();
    if (often.pair->has_ended()) return true;
    EXPECT_EQ(exporter.scrape().sum("pmuscope_exact_seconds_total"), exact_seconds);
    return false;
  });
  often.wait();
  seldom.wait();
  short_ones->wait();
  other_cpu->wait();
  wait_for_exact_counting(exporter);
  note_attachments();
  EXPECT_EQ(attachments.size(), 2) << "at the start, and after the storm";

  for (const TestCgroup* cgroup : {&often.faulting, &seldom.faulting}) {
    sampled.expect_right(*cgroup);
  }
  sampled.expect_right(brief);
  const Scrape scrape = exporter.scrape();
  // Its CPU has a far shorter period than the one that is exported, and hardly any other faults.
  expect_within(2, scrape.cgroup("page_faults", steady.path()),
                scrape.cgroup("page_faults_u", steady.path()), steady.path());
  EXPECT_GE(scrape.cgroup("page_faults", seldom.faulting.path()), seldom.faults);
  EXPECT_LT(scrape.cgroup("page_faults_u", often.other.path()), often.faults / 20);
}

TEST(Storms, SamplingIsRightFromItsFirstMoment) {
  Exporter exporter({kFaults, "--log.level=debug"});
  SampledFaults sampled(exporter);
  const Storm storm("1", 1'000'000);
  exporter.process().wait_for_output("CPU 1 is sampled");
  const TestCgroup first("first");
  const TestCgroup second("second");
  for (const TestCgroup* cgroup : {&first, &second}) {
    cgroup->run_workload({"pin=1", "faults=30000"});
    sampled.note_period();
  }
  sampled.expect_right(first);
  sampled.expect_right(second);
}

// An emulator's CPUs share one thread, and so one speed. No guest runs this.
TEST(Storms, ACpuThatIsMerelyOverItsBudgetLeavesTheOthersExact) {
  // So many counters make a charge cost far more than the call of the hook.
  const Words flags = {"--overhead.budget=30", "--log.level=debug", "--process.by=none"};
  Exporter exporter(fault_counters(64) + flags, [] { pin(0); });
  const Storm storm("1", 64);
  exporter.process().wait_for_output("CPU 1 is sampled");
  const TestCgroup cgroup("calm");
  const auto calm = cgroup.start_workload({"pin=0", "stop", "faults=20000", "stop"});
  calm->wait_for_stop();
  const double before = exporter.scrape().cgroup("faults0", cgroup.path());
  calm->resume();
  calm->wait_for_stop();
  EXPECT_NEAR(exporter.scrape().cgroup("faults0", cgroup.path()) - before, 20000, 20);
  EXPECT_TRUE(is_attached(exporter, "on_switch"));
  EXPECT_THAT(exporter.process().output(), testing::Not(testing::HasSubstr("CPU 0 is sampled")));
}

TEST(Storms, NodeTotalsStayWholeThroughBothChanges) {
  Exporter budgeted({kFaults});
  Exporter exact({kNoBudget, kFaults});  // a second exporter at once, as the reference
  const auto faults_now = [](Exporter& exporter) {
    return exporter.scrape().node("page_faults_u");
  };
  // The reference exporter is read before and after, which brackets what the sampled one must show.
  const double outer_start = faults_now(exact);
  const double start = faults_now(budgeted);
  const double inner_start = faults_now(exact);

  Storm storm("1");
  wait_until("sampling", [&] { return !is_exact(budgeted); });
  const TestCgroup burst("burst");
  burst.run_workload({"pin=0", "faults=2000"});
  storm.end();
  wait_for_exact_counting(budgeted);

  const double least = faults_now(exact) - inner_start;
  const double counted = faults_now(budgeted) - start;
  EXPECT_GE(least, storm.faults + 2000);
  EXPECT_THAT(counted, between(least, faults_now(exact) - outer_start));
}

TEST(Storms, WithExcludedCpusSamplesAreRight) {
  Exporter exporter({kFaults, "--cpus.exclude=0"}, [] { pin(0); });
  SampledFaults sampled(exporter);
  Storm storm("1", 1, 3);
  sampled.watch_until("the storm to end", [&] { return storm.pair->has_ended(); });
  EXPECT_FALSE(is_exact(exporter));
  sampled.expect_right(storm.faulting);
}

TEST(Storms, AFloodOfNamesLeavesANeighboursCounterRight) {
  Exporter exporter({kFaults});
  SampledFaults sampled(exporter);
  const TestCgroup flooder("flooder");
  const TestCgroup neighbour("neighbour");
  const auto flood = flooder.start_workload({"pin=1", "renames=1000"});
  wait_until_detached(exporter, "on_rename");
  neighbour.run_workload({"pin=1", "forks=5", "faults=3000"});
  sampled.note_period();
  sampled.expect_right(neighbour);
}

TEST(Storms, ACounterWithNoInterruptIsSharedOutByTheTick) {
  if (!has_msr_tsc()) GTEST_SKIP() << "this host has no msr/tsc/";
  Exporter exporter({"--events=msr/tsc/"});
  const TestCgroup spinner("spinner");
  spinner.run_workload({"pin=1", "spin=1"});
  Storm storm("1", 8, 5);
  storm.wait();
  EXPECT_FALSE(is_exact(exporter));
  const Scrape scrape = exporter.scrape();
  const double cycles_per_second =
      scrape.cgroup("msr_tsc", spinner.path()) / scrape.cgroup("cpu_seconds", spinner.path());
  const auto of_both = [&](const std::string& stem) {
    return scrape.cgroup(stem, storm.faulting.path()) + scrape.cgroup(stem, storm.other.path());
  };
  EXPECT_GT(cycles_per_second, 1e8);
  // The two sides have their CPU to themselves, so only the time since the last tick can be
  // missing. At the slowest rate that is a third of a second out of five.
  expect_within(10, cycles_per_second, of_both("msr_tsc") / of_both("cpu_seconds"), "msr/tsc/");
}

#ifdef __x86_64__
TEST(Storms, TheHooksOnSwitchesAndShootdownsComeBack) {
  // The budget is so small that even an emulator's storm exceeds it.
  Exporter exporter({"--overhead.budget=0.3", kFaults, "--events=tlb-shootdowns"});
  SampledFaults sampled(exporter);
  Storm storm("1", 1, 4);
  wait_until_detached(exporter, "on_switch");
  // An emulator flushes too seldom for that hook to matter.
  if (!is_guest()) wait_until_detached(exporter, "on_tlb_flush");
  EXPECT_FALSE(is_exact(exporter));
  sampled.watch_until("the storm to end", [&] { return storm.pair->has_ended(); });
  wait_until("the hooks to return", [&] {
    ::sleep(1);  // checking causes switches too
    return is_attached(exporter, "on_switch") && is_attached(exporter, "on_tlb_flush");
  });
  sampled.expect_right(storm.faulting);
  const TestCgroup hit("hit");
  hit.run_workload({"shootdowns=100"});
  EXPECT_GT(exporter.scrape().cgroup("tlb_shootdowns", hit.path()), 50);
}
#endif

}  // namespace
}  // namespace pmuscope::test

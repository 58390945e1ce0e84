// Events that need a counter, in switch storms.

#include <set>

#include "kernel/storm.h"

namespace pmuscope::test {
namespace {

using testing::HasSubstr;

// For the known faults of a program that has also had to start.
void expect_faults_within(double percent, double counted, double faults, const std::string& whose) {
  std::cout << whose << ": " << counted / faults << " of the truth\n";
  EXPECT_THAT(counted, within_percent(percent, faults)) << whose;
}

bool is_emulated() { return std::getenv("PMUSCOPE_GUEST") != nullptr; }

void wait_for_exact_counting(Exporter& exporter) {
  wait_until("exact counting", [&] {
    ::sleep(2);  // scrapes cost too
    return is_exact(exporter);
  });
}

TEST(Budget, AStormOfTenSecondsIsSampledAndAttachesOnce) {
  if (is_emulated()) {
    GTEST_SKIP() << "an emulator switches too slowly for the default budget to detach the hook";
  }
  Exporter exporter({kBudget, "--events=page-faults,page-faults:u"});
  const auto links = [&] { return links_to(exporter.process().pid(), "on_switch"); };
  std::set<uint32_t> attachments = {links().begin()->second};
  Storm often("1", 10, 1);
  Storm seldom("1", 10, 5);
  wait_until("the hook to go", [&] { return links().empty(); });
  const double exact_seconds = exporter.scrape().sum("pmuscope_exact_seconds_total");

  const TestCgroup brief("brief");
  const TestCgroup steady("steady");
  const auto short_ones = brief.start_workload({"pin=1", "forks=20", "faults=1000"});
  const auto other_cpu = steady.start_workload({"pin=0", "bursts=250"});
  wait_until("the storm to end", [&] {
    for (const auto& [fd, id] : links()) attachments.insert(id);
    return often.pair->has_ended();
  });
  EXPECT_EQ(exporter.scrape().sum("pmuscope_exact_seconds_total"), exact_seconds);
  often.finish();
  seldom.finish();
  short_ones->wait();
  other_cpu->wait();
  wait_for_exact_counting(exporter);
  attachments.insert(links().begin()->second);
  EXPECT_EQ(attachments.size(), 2) << "at the start, and after the storm";

  // Nearly all faults here are in user mode, so the exact count of all is the truth.
  const Scrape scrape = exporter.scrape();
  const auto expect_sampled = [&](double percent, const TestCgroup& cgroup) {
    expect_faults_within(percent, scrape.cgroup("page_faults_u", cgroup.path()),
                         scrape.cgroup("page_faults", cgroup.path()), cgroup.path());
  };
  expect_sampled(10, often.faulting);
  expect_sampled(10, seldom.faulting);
  expect_sampled(10, brief);
  expect_sampled(2, steady);
  EXPECT_GE(scrape.cgroup("page_faults", seldom.faulting.path()), seldom.faults);
  EXPECT_LT(scrape.cgroup("page_faults_u", often.other.path()), often.faults / 20);
}

TEST(Budget, SamplingIsRightFromItsFirstMoment) {
  Exporter exporter({kBudget, "--events=page-faults:u", "--log.level=debug"});
  Storm storm("1", 3, 1'000'000);
  exporter.process().wait_for_output("CPU 1 is sampled");
  const TestCgroup first("first");
  const TestCgroup second("second");
  first.run_workload({"pin=1", "faults=30000"});
  second.run_workload({"pin=1", "faults=30000"});
  const Scrape scrape = exporter.scrape();
  expect_faults_within(10, scrape.cgroup("page_faults_u", first.path()), 30000, "the first");
  expect_faults_within(10, scrape.cgroup("page_faults_u", second.path()), 30000, "the second");
}

TEST(Budget, ACpuThatIsMerelyOverItLeavesTheOthersExact) {
  if (is_emulated()) GTEST_SKIP() << "an emulator's CPUs share one thread, and so one speed";
  // So many counters make a charge cost far more than the call of the hook.
  Words flags = fault_counters(64);
  flags.insert(flags.end(), {"--overhead.budget=30", "--log.level=debug", "--process.by=none"});
  Exporter exporter(flags, [] { pin(0); });
  Storm storm("1", 4, 64);
  exporter.process().wait_for_output("CPU 1 is sampled");
  const TestCgroup cgroup("calm");
  const auto calm = cgroup.start_workload({"pin=0", "stop", "faults=20000", "stop"});
  calm->wait_for_stop();
  const double before = exporter.scrape().cgroup("faults0", cgroup.path());
  calm->signal(SIGCONT);
  calm->wait_for_stop();
  EXPECT_NEAR(exporter.scrape().cgroup("faults0", cgroup.path()) - before, 20000, 20);
  EXPECT_TRUE(is_attached(exporter, "on_switch"));
  EXPECT_THAT(exporter.process().output(), testing::Not(HasSubstr("CPU 0 is sampled")));
  storm.finish();
}

TEST(Budget, NodeTotalsStayWholeThroughBothChanges) {
  Exporter budgeted({kBudget, "--events=page-faults:u"});
  Exporter exact({"--events=page-faults:u"});  // a second exporter at once, as the reference
  const auto faults_now = [](Exporter& exporter) {
    return exporter.scrape().node("page_faults_u");
  };
  // The reference is read before and after, so the two bracket what the other must show.
  const double outer_start = faults_now(exact);
  const double start = faults_now(budgeted);
  const double inner_start = faults_now(exact);

  Storm storm("1", 2);
  wait_until("sampling", [&] { return !is_exact(budgeted); });
  const TestCgroup burst("burst");
  burst.run_workload({"pin=0", "faults=2000"});
  storm.finish();
  wait_for_exact_counting(budgeted);

  const double least = faults_now(exact) - inner_start;
  const double counted = faults_now(budgeted) - start;
  EXPECT_GE(least, storm.faults + 2000);
  EXPECT_GE(counted, least);
  EXPECT_LE(counted, faults_now(exact) - outer_start);
}

TEST(Budget, WithExcludedCpusTheHookStaysInPlace) {
  Exporter exporter({kBudget, "--events=page-faults:u", "--cpus.exclude=0"}, [] { pin(0); });
  Storm storm("1", 3, 1);
  storm.finish();
  EXPECT_FALSE(is_exact(exporter));
  EXPECT_TRUE(is_attached(exporter, "on_switch"));
  expect_faults_within(10, exporter.scrape().cgroup("page_faults_u", storm.faulting.path()),
                       storm.faults, "the storm");
}

TEST(Budget, ACounterWithNoInterruptIsSharedOutByTheTick) {
  if (!std::filesystem::exists("/sys/bus/event_source/devices/msr/events/tsc")) {
    GTEST_SKIP() << "this host has no msr/tsc/";
  }
  Exporter exporter({kBudget, "--events=msr/tsc/"});
  const TestCgroup spinner("spinner");
  const auto cycles_per_second = [&](const Scrape& scrape, const TestCgroup& cgroup) {
    return scrape.cgroup("msr_tsc", cgroup.path()) / scrape.cgroup("cpu_seconds", cgroup.path());
  };
  spinner.run_workload({"pin=1", "spin=1"});
  Storm storm("1", 5);
  storm.finish();
  EXPECT_FALSE(is_exact(exporter));
  const Scrape scrape = exporter.scrape();
  const auto of_both = [&](const std::string& stem) {
    return scrape.cgroup(stem, storm.faulting.path()) + scrape.cgroup(stem, storm.other.path());
  };
  EXPECT_GT(cycles_per_second(scrape, spinner), 1e8);
  EXPECT_THAT(of_both("msr_tsc") / of_both("cpu_seconds"),
              within_percent(10, cycles_per_second(scrape, spinner)));
}

#ifdef __x86_64__
TEST(Budget, TheHooksOnSwitchesAndShootdownsGoInAStormAndComeBack) {
  // So small a budget that the storm of an emulator is enough.
  Exporter exporter({"--overhead.budget=0.3", "--events=tlb-shootdowns,page-faults:u"});
  const auto hooks = [&] {
    return int{is_attached(exporter, "on_switch")} + int{is_attached(exporter, "on_tlb_flush")};
  };
  Storm storm("1", 4, 1);
  // An emulator flushes too seldom for that hook to matter.
  wait_until("the hooks to go",
             [&] { return is_emulated() ? !is_attached(exporter, "on_switch") : hooks() == 0; });
  EXPECT_FALSE(is_exact(exporter));
  storm.finish();
  wait_until("the hooks to return", [&] {
    ::sleep(1);  // looking makes switches too
    return hooks() == 2;
  });
  expect_faults_within(10, exporter.scrape().cgroup("page_faults_u", storm.faulting.path()),
                       storm.faults, "the storm");
  const TestCgroup hit("hit");
  hit.run_workload({"shootdowns=100"});
  EXPECT_GT(exporter.scrape().cgroup("tlb_shootdowns", hit.path()), 50);
}
#endif

}  // namespace
}  // namespace pmuscope::test

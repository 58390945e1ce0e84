// Switch storms, which are counted in windows.

#include <sstream>

#include "kernel/expect.h"
#include "support/known_work.h"

namespace pmuscope::test {
namespace {

// Whether every switch was counted between two scrapes in a row.
bool is_exact(Exporter& exporter) {
  const double before = exporter.scrape().sum("pmuscope_exact_seconds_total");
  return exporter.scrape().sum("pmuscope_exact_seconds_total") > before;
}

struct Storm {
  TestCgroup faulting{"faulting"};
  TestCgroup other{"other"};
  double switches = 0;
  double seconds = 0;
  double faults = 0;

  std::unique_ptr<Child> start(const std::string& length) const {
    return std::make_unique<Child>(
        Words{built("pingpong"), "1", length, "8", faulting.directory(), other.directory()});
  }

  void finish(Child& pair) {
    ASSERT_EQ(pair.wait(), 0) << pair.output();
    std::istringstream(pair.output()) >> switches >> seconds >> faults;
  }

  void expect_counted(const Scrape& scrape, double percent = 5) const {
    const auto pair = [&](const std::string& stem) {
      return scrape.cgroup(stem, faulting.path()) + scrape.cgroup(stem, other.path());
    };
    const double cpu_seconds = faulting.cpu_seconds() + other.cpu_seconds();
    std::cout << "CPU time " << pair("cpu_seconds") / cpu_seconds << ", faults "
              << scrape.cgroup("page_faults", faulting.path()) / faults << ", switches "
              << pair("context_switches") / switches << " of the truth\n";
    EXPECT_THAT(pair("cpu_seconds"), cpu_time_within_percent(percent, cpu_seconds, faulting));
    EXPECT_THAT(pair("context_switches"), within_percent(percent, switches));
    EXPECT_THAT(scrape.cgroup("page_faults", faulting.path()), within_percent(percent, faults));
    EXPECT_LT(scrape.cgroup("page_faults", other.path()), faults / 100);
  }
};

TEST(Budget, AStormIsEstimatedAndExactCountingReturns) {
  Exporter budgeted({"--overhead.budget=1"}, [] { pin(0); });
  Storm storm;
  const Scrape before = budgeted.scrape();
  const auto pair = storm.start("6");
  wait_until("the estimator", [&] { return !is_exact(budgeted) || pair->has_ended(); });
  const double exact_seconds = budgeted.scrape().sum("pmuscope_exact_seconds_total");
  ::sleep(2);
  EXPECT_EQ(budgeted.scrape().sum("pmuscope_exact_seconds_total"), exact_seconds) << "it flapped";
  storm.finish(*pair);

  const Scrape after = budgeted.scrape();
  storm.expect_counted(after);
  EXPECT_GE(after.node("context_switches") - before.node("context_switches"), storm.switches);
  EXPECT_GE(after.node("page_faults") - before.node("page_faults"), storm.faults);
  wait_until("exact counting", [&] {
    ::usleep(500'000);
    return is_exact(budgeted);
  });
  storm.expect_counted(budgeted.scrape());
}

TEST(Budget, NodeTotalsStayExactThroughBothChanges) {
  Exporter budgeted({"--overhead.budget=1"});
  Exporter exact;  // a second exporter at once, as the reference
  const auto faults_now = [](Exporter& exporter) { return exporter.scrape().node("page_faults"); };
  // The reference is read before and after, so the two bracket what the other must show.
  const double outer_start = faults_now(exact);
  const double start = faults_now(budgeted);
  const double inner_start = faults_now(exact);

  Storm storm;
  const auto pair = storm.start("2");
  wait_until("the estimator", [&] { return !is_exact(budgeted) || pair->has_ended(); });
  const TestCgroup burst("burst");
  burst.run_workload({"pin=0", "faults=2000"});  // likely to fall between two windows
  storm.finish(*pair);
  wait_until("exact counting", [&] {
    ::usleep(500'000);
    return is_exact(budgeted);
  });

  const double least = faults_now(exact) - inner_start;
  const double counted = faults_now(budgeted) - start;
  EXPECT_GE(least, storm.faults + 2000);
  // The idle task takes no faults, so no part of this total is an estimate.
  EXPECT_GE(counted, least);
  EXPECT_LE(counted, faults_now(exact) - outer_start);
}

TEST(Budget, WithExcludedCpusTheHookPausesInPlace) {
  Exporter exporter({"--overhead.budget=1", "--cpus.exclude=0"}, [] { pin(0); });
  Storm storm;
  const auto pair = storm.start("5");
  storm.finish(*pair);
  EXPECT_FALSE(is_exact(exporter));
  storm.expect_counted(exporter.scrape());
}

TEST(Budget, AnExporterOnTheStormsCpuDoesNotTakeItsWork) {
  Exporter exporter({"--overhead.budget=1"}, [] { pin(1); });
  Storm storm;
  const auto pair = storm.start("5");
  storm.finish(*pair);
  EXPECT_FALSE(is_exact(exporter));
  // In an emulator the exporter takes 4% of this CPU between the windows, and that is shared out.
  storm.expect_counted(exporter.scrape(), 10);
}

}  // namespace
}  // namespace pmuscope::test

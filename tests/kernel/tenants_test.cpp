// No tenant can cost another its counts or its names.

#include <csignal>

#include "kernel/storm.h"

namespace pmuscope::test {
namespace {

size_t names_in(const Scrape& scrape, const TestCgroup& cgroup) {
  return scrape.count("pmuscope_process_page_faults_total", {{"cgroup", cgroup.path()}});
}

int host_threads() {
  const std::string load = read_kernel_file("/proc/loadavg").value();
  return std::stoi(load.substr(load.find('/') + 1));
}

class RenameFlood : public testing::TestWithParam<std::string> {};

TEST_P(RenameFlood, GoesToItsOwnOther) {
  Exporter exporter({GetParam(), "--events=page-faults,page-faults:u"});
  const TestCgroup flooder("flooder");
  const TestCgroup neighbour("neighbour");
  const auto flood = flooder.start_workload({"pin=1", "renames=3"});
  ::sleep(1);
  exporter.scrape();
  const TempDir directory;
  const std::string job = directory.path() + "/job";
  std::filesystem::create_symlink(built("workload"), job);
  neighbour.run_workload({"pin=1", "forks=5", "exec=" + job, "faults=2000"});
  neighbour.run_workload({"pin=1", "name=renamed", "faults=5000"});
  flood->wait();

  const Scrape scrape = exporter.scrape();
  EXPECT_THAT(scrape.process("page_faults", neighbour.path(), "job"),
              testing::AllOf(testing::Ge(10000), testing::Le(10000 + 5 * kStartFaults)));
  EXPECT_THAT(scrape.process("page_faults", neighbour.path(), "renamed"), faults_and_start(5000));
  EXPECT_THAT(scrape.cgroup("page_faults_u", neighbour.path()),
              within_percent(10, scrape.cgroup("page_faults", neighbour.path())));
  EXPECT_NEAR(scrape.process("page_faults", flooder.path(), "(other)"), faults_of(flood->usage()),
              kStartFaults);
  EXPECT_LT(names_in(scrape, flooder), 50);
  EXPECT_EQ(scrape.count("pmuscope_cgroup_info", {{"cgroup", "(other)"}}), 0);
  EXPECT_EQ(is_attached(exporter, "on_rename"), GetParam() != kBudget);
}

INSTANTIATE_TEST_SUITE_P(Budgets, RenameFlood, testing::Values(kBudget, "--overhead.budget=off"));

TEST(Tenants, ACgroupWithMoreNamesThanTheCapGivesWay) {
  const TestCgroup flooder("names");
  const TestCgroup neighbour("neighbour");
  Exporter exporter({"--cgroup.include=neighbour$"});
  flooder.run_workload({"names=1100", "faults=1"});
  EXPECT_GT(exporter.scrape().sum("pmuscope_overflow_total", {{"table", "process"}}), 0);
  neighbour.run_workload({"names=10", "faults=1000"});
  const Scrape scrape = exporter.scrape();
  for (int i = 0; i < 10; ++i) {
    EXPECT_THAT(scrape.process("page_faults", neighbour.path(), "name" + std::to_string(i)),
                faults_and_start(1000));
  }
}

TEST(Tenants, ACgroupCannotFillTheKernelsRowsWithNames) {
  Exporter exporter({"--kernel.rows=512", "--process.max=64"});
  const TestCgroup flooder("names");
  const TestCgroup neighbour("neighbour");
  exporter.scrape();
  exporter.process().signal(SIGSTOP);  // so that it cannot empty the table
  const rusage usage = flooder.run_workload({"names=600", "faults=50"})->usage();
  neighbour.run_workload({"name=late", "faults=3000"});
  exporter.process().signal(SIGCONT);
  const Scrape scrape = exporter.scrape();
  EXPECT_THAT(scrape.process("page_faults", neighbour.path(), "late"), faults_and_start(3000));
  EXPECT_THAT(scrape.cgroup("page_faults", flooder.path()), within_percent(2, faults_of(usage)));
}

TEST(Tenants, ACgroupCannotFillTheTableOfThreads) {
  Exporter exporter({"--kernel.threads=" + std::to_string(2 * host_threads() + 400)});
  const TestCgroup flooder("threads");
  const TestCgroup neighbour("neighbour");
  const std::string idlers = "idlers=" + std::to_string(host_threads() + 500);
  const auto flood = flooder.start_workload({idlers, "stop", "threads=1", "faults=20000"});
  flood->wait_for_stop();
  const auto alive = neighbour.start_workload({"threads=1", "faults=3000", "stop"});
  alive->wait_for_stop();
  const Scrape scrape = exporter.scrape();
  EXPECT_GT(scrape.sum("pmuscope_overflow_total", {{"table", "thread"}}), 0);
  EXPECT_THAT(scrape.cgroup("page_faults", neighbour.path()), faults_and_start(3000));

  // Its own threads without a place are only late.
  flood->signal(SIGCONT);
  flood->wait();
  EXPECT_THAT(exporter.scrape().cgroup("page_faults", flooder.path()),
              within_percent(2, faults_of(flood->usage())));
}

TEST(Tenants, AProcessThatIsMovedWithoutEndLosesNothingAndIsFoundAfterwards) {
  Exporter exporter({kBudget});
  const TestCgroup first("first");
  const TestCgroup second("second");
  const TestCgroup last("last");
  const TestCgroup neighbour("neighbour");
  const auto moved = first.start_workload({"faults=20000", "stop", "faults=5000"});
  const double end = seconds_on(CLOCK_MONOTONIC) + 2;
  while (seconds_on(CLOCK_MONOTONIC) < end) {
    for (const TestCgroup* to : {&second, &first}) {
      to->write("cgroup.procs", std::to_string(moved->pid()));
    }
  }
  moved->wait_for_stop();
  last.write("cgroup.procs", std::to_string(moved->pid()));
  neighbour.run_workload({"faults=3000"});
  exporter.scrape();
  moved->signal(SIGCONT);
  moved->wait();
  const Scrape scrape = exporter.scrape();
  EXPECT_THAT(scrape.cgroup("page_faults", neighbour.path()), faults_and_start(3000));
  EXPECT_GE(scrape.cgroup("page_faults", last.path()), 5000);
  double faults = 0;
  for (const TestCgroup* cgroup : {&first, &second, &last}) {
    faults += scrape.cgroup("page_faults", cgroup->path());
  }
  EXPECT_THAT(faults, within_percent(2, faults_of(moved->usage())));
}

}  // namespace
}  // namespace pmuscope::test

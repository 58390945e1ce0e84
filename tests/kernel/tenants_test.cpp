// Checks that no tenant can make another tenant lose its counts or its names.

#include "kernel/audit.h"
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

// Runs with a budget that detaches the flooded hook, and with no budget.
class Floods : public testing::TestWithParam<std::string> {
 protected:
  static bool has_budget() { return GetParam() != kNoBudget; }
};

TEST_P(Floods, OfNamesGoToTheirOwnOther) {
  Exporter exporter({GetParam(), "--events=default,page-faults:u"});
  const TestCgroup flooder("flooder");
  const TestCgroup neighbour("neighbour");
  const Audited flood(exporter, flooder, {"pin=1", "renames=1000"});
  const auto unnamed = [&](const Scrape& scrape) {
    return scrape.process("page_faults", flooder.path(), "(other)");
  };
  flood.child->resume();
  if (has_budget()) wait_until_detached(exporter, "on_rename");
  wait_until("the flood to lose its names", [&] {
    flood.audit.wait_for_more("page_faults", 1000);
    return unnamed(exporter.scrape()) > 0;
  });
  const TempDir directory;
  const std::string job = directory.path() + "/job";
  std::filesystem::create_symlink(built("workload"), job);
  neighbour.run_workload({"pin=1", "forks=5", "exec=" + job, "faults=2000"});
  neighbour.run_workload({"pin=1", "name=renamed", "faults=5000"});
  flood.child->stop();
  flood.audit.expect_exact();

  const Scrape scrape = exporter.scrape();
  EXPECT_THAT(scrape.process("page_faults", neighbour.path(), "job"), faults_and_start(10000, 5));
  EXPECT_THAT(scrape.process("page_faults", neighbour.path(), "renamed"), faults_and_start(5000));
  EXPECT_LT(names_in(scrape, flooder), 50);
  EXPECT_EQ(scrape.count("pmuscope_cgroup_info", {{"cgroup", "(other)"}}), 0);
  if (has_budget()) return;
  EXPECT_TRUE(is_attached(exporter, "on_rename"));
  EXPECT_THAT(scrape.cgroup("page_faults_u", neighbour.path()),
              counted_faults_and_start(scrape, 15000, 7));
  EXPECT_THAT(scrape.cgroup("page_faults", flooder.path()), faults_and_start(unnamed(scrape)));
}

TEST_P(Floods, OfMovesLoseNothingAndTheProcessIsFoundAfterwards) {
  Exporter exporter({GetParam()});
  const TestCgroup first("first");
  const TestCgroup second("second");
  const TestCgroup last("last");
  const TestCgroup neighbour("neighbour");
  const Audited moved(exporter, first, {"faults=20000", "stop", "faults=5000", "stop"});
  const std::string pid = std::to_string(moved.child->pid());
  moved.child->resume();
  wait_until("the hook on moves to be detached", [&] {
    for (int i = 0; i < 200; ++i) (i % 2 == 0 ? second : first).write("cgroup.procs", pid);
    return !has_budget() || !is_attached(exporter, "on_move");
  });
  moved.child->wait_for_stop();
  last.write("cgroup.procs", pid);
  neighbour.run_workload({"faults=3000"});
  exporter.scrape();
  moved.child->resume();
  moved.child->wait_for_stop();
  const Scrape scrape = exporter.scrape();
  EXPECT_THAT(scrape.cgroup("page_faults", neighbour.path()), faults_and_start(3000));
  EXPECT_GE(scrape.cgroup("page_faults", last.path()), 5000);
  EXPECT_EQ(moved.audit.ours(scrape) + counts_of(scrape, second) + counts_of(scrape, last),
            moved.audit.kernels());
}

INSTANTIATE_TEST_SUITE_P(Budgets, Floods, testing::Values(kTinyBudget, kNoBudget));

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
  exporter.process().stop();  // so that it cannot empty the table
  const rusage usage = flooder.run_workload({"names=600", "faults=50"})->usage();
  neighbour.run_workload({"name=late", "faults=3000"});
  exporter.process().resume();
  const Scrape scrape = exporter.scrape();
  EXPECT_THAT(scrape.process("page_faults", neighbour.path(), "late"), faults_and_start(3000));
  EXPECT_THAT(scrape.cgroup("page_faults", flooder.path()), faults_after_joining(usage));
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

  // The flooding cgroup's threads that did not fit in the table are only counted late.
  flood->resume();
  flood->wait();
  EXPECT_THAT(exporter.scrape().cgroup("page_faults", flooder.path()),
              faults_after_joining(flood->usage()));
}

}  // namespace
}  // namespace pmuscope::test

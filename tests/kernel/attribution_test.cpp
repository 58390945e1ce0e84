// Checks that work is attributed to the right cgroup and process.

#include <sys/mount.h>

#include <filesystem>

#include "kernel/audit.h"
#include "workloads/known_work.h"

namespace pmuscope::test {
namespace {

TEST(Attribution, ThreadsGoToTheirProcess) {
  Exporter exporter;
  const TestCgroup cgroup("threads");
  cgroup.run_workload({"name=server", "threads=4", "name=worker", "faults=10000"});
  const Scrape scrape = exporter.scrape();
  EXPECT_THAT(scrape.process("page_faults", cgroup.path(), "server"), faults_and_start(40000));
  EXPECT_EQ(scrape.count("pmuscope_process_page_faults_total",
                         {{"comm", "worker"}, {"cgroup", cgroup.path()}}),
            0);
}

TEST(Attribution, KernelThreadsOfAKindShareOneSeries) {
  Exporter exporter;
  const TestCgroup cgroup("migrating");
  cgroup.run_workload({"pin=0", "pin=1", "pin=0", "pin=1"});  // migration threads do these
  const Scrape scrape = exporter.scrape();
  EXPECT_GE(scrape.process("context_switches", "/", "migration"), 2);
  EXPECT_THAT(scrape.text(), testing::Not(testing::HasSubstr("migration/")));
}

TEST(Attribution, AChildCgroupIsNotPartOfItsParent) {
  Exporter exporter;
  const TestCgroup parent("parent");
  const TestCgroup child(parent, "child.service");
  parent.run_workload({"faults=2000"});
  child.run_workload({"faults=9000"});
  const Scrape scrape = exporter.scrape();
  EXPECT_THAT(scrape.cgroup("page_faults", parent.path()), faults_and_start(2000));
  EXPECT_THAT(scrape.sum("pmuscope_cgroup_page_faults_total",
                         {{"cgroup", child.path()}, {"workload", "child.service"}}),
              faults_and_start(9000));
}

TEST(Attribution, ACgroupThatLivedBetweenTwoScrapesHasItsPathUntilRetention) {
  Exporter exporter({"--series.retention=1s"});
  exporter.scrape();
  const TestCgroup asleep("asleep");
  const auto sleeper = asleep.start_workload({"say=ready", "pause"});
  sleeper->wait_for_output("ready");
  std::string path;
  {
    const TestCgroup brief("brief");
    brief.run_workload({"faults=5000"});
    path = brief.path();
  }
  EXPECT_THAT(exporter.scrape().cgroup("page_faults", path), faults_and_start(5000));
  const Scrape scrape = exporter.scrape_until("the series to end", [&](const Scrape& now) {
    return now.text().find(path) == std::string::npos;
  });
  EXPECT_GT(scrape.process("page_faults", asleep.path(), "workload"), 0) << "it has not ended";
}

TEST(Attribution, ARestartedServiceKeepsItsSeries) {
  Exporter exporter;
  for (int life = 1; life <= 2; ++life) {
    const TestCgroup service("restarted");
    service.run_workload({"faults=30000"});
    const Scrape scrape = exporter.scrape();
    EXPECT_EQ(scrape.count("pmuscope_cgroup_page_faults_total", {{"cgroup", service.path()}}), 1);
    EXPECT_THAT(scrape.cgroup("page_faults", service.path()), faults_and_start(life * 30000, life));
  }
}

TEST(Attribution, WorkBeforeExecStaysWithTheOldName) {
  Exporter exporter({kNoBudget, "--process.by=pid", "--process.max=100000"});
  const TestCgroup cgroup("exec");
  const TempDir directory;
  const std::string second = directory.path() + "/second";
  std::filesystem::create_symlink(built("workload"), second);
  const auto child =
      cgroup.run_workload({"name=first", "faults=3000", "exec=" + second, "faults=8000"});
  const Scrape scrape = exporter.scrape();
  EXPECT_THAT(scrape.process("page_faults", cgroup.path(), "first"), faults_and_start(3000));
  EXPECT_THAT(scrape.sum("pmuscope_process_page_faults_total",
                         {{"comm", "second"}, {"pid", std::to_string(child->pid())}}),
              faults_and_start(8000));
}

TEST(Attribution, ATaskThatMovesItselfLeavesItsPartBehind) {
  Exporter exporter({kNoBudget});
  const TestCgroup from("from");
  const TestCgroup to("to");
  from.run_workload({"faults=3000", "join=" + to.directory() + "/cgroup.procs", "faults=8000"});
  const Scrape scrape = exporter.scrape();
  EXPECT_THAT(scrape.cgroup("page_faults", from.path()), faults_and_start(3000));
  EXPECT_THAT(scrape.cgroup("page_faults", to.path()), faults_and_start(8000));
}

TEST(Attribution, ARunningTaskThatIsMovedLeavesItsPartBehind) {
  Exporter exporter({kNoBudget}, [] { pin(0); });
  const TestCgroup from("from");
  const TestCgroup to("to");
  const Audited spinner(exporter, from, {"pin=1", "spin=1000"});
  const auto used_ns = [&] { return spinner.audit.kernels().at("cpu_seconds"); };
  spinner.child->resume();
  spinner.audit.wait_for_more("cpu_seconds", kSomeCpuNs);
  const int64_t before_move = used_ns();
  to.write("cgroup.procs", std::to_string(spinner.child->pid()));
  const int64_t after_move = used_ns();
  spinner.audit.wait_for_more("cpu_seconds", kSomeCpuNs);
  spinner.child->stop();

  const Scrape scrape = exporter.scrape();
  const Counts left_behind = spinner.audit.ours(scrape);
  EXPECT_THAT(left_behind.at("cpu_seconds"), between(before_move, after_move));
  EXPECT_EQ(left_behind + counts_of(scrape, to), spinner.audit.kernels());
}

TEST(Attribution, ThreadsInTwoCgroupsGiveEachItsPart) {
  Exporter exporter;
  const TestCgroup parent("threaded");
  const TestCgroup child(parent, "child");
  const bool v2 = std::filesystem::exists(child.directory() + "/cgroup.type");
  if (v2) child.write("cgroup.type", "threaded");
  const std::string threads = child.directory() + (v2 ? "/cgroup.threads" : "/tasks");
  parent.run_workload({"beside=2", "join=" + threads, "faults=8000", "faults=3000"});
  const Scrape scrape = exporter.scrape();
  EXPECT_THAT(scrape.process("page_faults", parent.path(), "workload"), faults_and_start(3000));
  EXPECT_THAT(scrape.process("page_faults", child.path(), "workload"), faults_and_start(8000));
}

TEST(Attribution, PathsAreTheHostsInsideACgroupNamespace) {
  const TestCgroup home("home");
  const TestCgroup neighbour("neighbour");
  Exporter exporter({"--path.cgroupfs="}, [&] {
    // As in a container: only its own subtree is mounted.
    const bool v2 = ::access((home.directory() + "/cgroup.type").c_str(), F_OK) == 0;
    const bool shared = test_hierarchy().ends_with("cpu,cpuacct");
    join(home.directory() + "/cgroup.procs");
    require(::unshare(CLONE_NEWCGROUP | CLONE_NEWNS) == 0 &&
                ::mount("", "/", "", MS_REC | MS_PRIVATE, "") == 0 &&
                ::umount2("/sys/fs/cgroup", MNT_DETACH) == 0 &&
                ::mount("none", "/sys/fs/cgroup", v2 ? "cgroup2" : "cgroup", 0,
                        v2       ? ""
                        : shared ? "cpu,cpuacct"
                                 : "cpuacct") == 0,
            "enter a cgroup namespace");
  });
  neighbour.run_workload({"faults=5000"});
  const Scrape scrape = exporter.scrape();
  EXPECT_THAT(scrape.cgroup("page_faults", neighbour.path()), faults_and_start(5000));
  EXPECT_GT(scrape.process("cpu_seconds", home.path(), "pmuscope"), 0);
}

TEST(Attribution, OnV1TheHierarchyWithTheContainersIsFollowed) {
  const std::string pids = v1_mount_of("pids");
  if (pids.empty()) GTEST_SKIP() << "this host has only cgroup v2";
  const TestCgroup docker("docker", pids);
  const TestCgroup container(docker, "docker-" + std::string(64, 'c') + ".scope");
  Exporter exporter({"--path.cgroupfs="});
  if (exporter.process().output().find("v1 pids") == std::string::npos &&
      std::filesystem::exists("/sys/fs/cgroup/memory/docker")) {
    GTEST_SKIP() << "this host has containers of its own";
  }
  container.run_workload({"faults=5000"});
  const Scrape scrape = exporter.scrape();
  EXPECT_THAT(scrape.cgroup("page_faults", container.path()), faults_and_start(5000));
  EXPECT_EQ(scrape.count("pmuscope_cgroup_info", {{"container_id", std::string(64, 'c')}}), 1);
}

TEST(Attribution, HostileNamesStayTextAndMergeWhenTheyCleanAlike) {
  Exporter exporter;
  const TestCgroup parent("odd");
  const TestCgroup cgroup(parent, "a\"b\\c \xff");
  const std::string path = parent.path() + "/a\"b\\c \uFFFD";
  for (const std::string name : {"q\"\\\n}", "bad\xff", "bad\xfe", "fourteen-bytes\xc3\xa9"}) {
    cgroup.run_workload({"name=" + name, "faults=1000"});
  }
  const Scrape scrape = exporter.scrape();
  EXPECT_THAT(scrape.process("page_faults", path, "q\"\\\n}"), faults_and_start(1000));
  EXPECT_THAT(scrape.process("page_faults", path, "bad\uFFFD"), faults_and_start(2000));
  EXPECT_THAT(scrape.process("page_faults", path, "fourteen-bytes\uFFFD"), faults_and_start(1000));
}

TEST(Attribution, FiltersAddWhatTheyLeaveOutToAnAncestor) {
  const TestCgroup top("filtered");
  const TestCgroup kept(top, "kept");
  const TestCgroup deep(kept, "deep");
  const TestCgroup skipped(top, "skipped");
  Exporter exporter({"--cgroup.include=^" + top.path(), "--cgroup.exclude=skipped$",
                     "--cgroup.depth=2", "--process.by=none"});
  deep.run_workload({"faults=3000"});
  skipped.run_workload({"faults=8000"});
  const Scrape scrape = exporter.scrape();
  EXPECT_THAT(scrape.cgroup("page_faults", kept.path()), faults_and_start(3000));
  EXPECT_THAT(scrape.cgroup("page_faults", top.path()), faults_and_start(8000));
  EXPECT_EQ(scrape.count("pmuscope_cgroup_page_faults_total"), 3) << "with the root";
  EXPECT_EQ(scrape.count("pmuscope_process_page_faults_total"), 0);
}

TEST(Attribution, FullTablesSendWorkToOtherAndSaySo) {
  Exporter exporter({"--cgroup.max=4", "--process.max=2", "--kernel.rows=64", "--process.by=pid"});
  const Scrape before = exporter.scrape();
  const TestCgroup parent("full");
  const std::string churn = "churn=" + parent.directory() + "/c,";
  parent.run_workload({churn + "8", "faults=1000"});
  exporter.scrape();
  exporter.process().stop();  // so that it cannot empty the kernel's table in time
  parent.run_workload({churn + "70", "faults=200"});
  exporter.process().resume();
  const Scrape scrape = exporter.scrape();
  EXPECT_GE(scrape.node("page_faults") - before.node("page_faults"), 22000);
  EXPECT_GE(scrape.cgroup("page_faults", "(other)"), 18000);
  EXPECT_EQ(scrape.count("pmuscope_cgroup_page_faults_total"), 4 + 1);
  EXPECT_EQ(scrape.count("pmuscope_process_page_faults_total") -
                scrape.count("pmuscope_process_page_faults_total", {{"comm", "(other)"}}),
            2);
  for (const std::string table : {"kernel", "cgroup", "process"}) {
    EXPECT_GT(scrape.sum("pmuscope_overflow_total", {{"table", table}}), 0) << table;
  }
}

TEST(Attribution, ACgroupKeepsItsPathWhileThoseOfOthersAreForgotten) {
  Exporter exporter({"--cgroup.max=200", "--cgroup.exclude=/brief"});
  const TestCgroup steady("steady");
  const TestCgroup parent("churning");
  steady.run_workload({"faults=10000"});
  parent.run_workload({"churn=" + parent.directory() + "/brief,1300", "faults=1"});
  for (int round = 1; round <= 4; ++round) {
    const Scrape scrape = exporter.scrape();
    EXPECT_THAT(scrape.cgroup("page_faults", steady.path()),
                faults_and_start(round * 10000, round));
    EXPECT_EQ(scrape.sum("pmuscope_overflow_total", {{"table", "kernel"}}), 0);
    steady.run_workload({"faults=10000"});
  }
}

TEST(Attribution, APathPastTheDepthLimitGoesToOther) {
  Exporter exporter;
  std::vector<std::unique_ptr<TestCgroup>> nest;
  nest.push_back(std::make_unique<TestCgroup>("deep"));
  while (nest.size() < 65) nest.push_back(std::make_unique<TestCgroup>(*nest.back(), "d"));
  nest[63]->run_workload({"faults=3000"});
  nest[64]->run_workload({"faults=8000"});
  const Scrape scrape = exporter.scrape();
  EXPECT_THAT(scrape.cgroup("page_faults", nest[63]->path()), faults_and_start(3000));
  EXPECT_THAT(scrape.cgroup("page_faults", "(other)"), faults_and_start(8000));
  while (!nest.empty()) nest.pop_back();
}

}  // namespace
}  // namespace pmuscope::test

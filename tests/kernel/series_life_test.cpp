// A series lasts for as long as what it counts, and until a scrape has shown all its work.

#include <netinet/in.h>
#include <sys/socket.h>

#include <filesystem>

#include "base/fd.h"
#include "kernel/expect.h"
#include "workloads/known_work.h"

namespace pmuscope::test {
namespace {

// Returns the first scrape without the series of a job that ends now.
Scrape scrape_after_the_retention(Exporter& exporter) {
  std::string path;
  {
    const TestCgroup brief("brief");
    brief.run_workload({"faults=1"});
    path = brief.path();
  }
  Scrape scrape = exporter.scrape();
  EXPECT_GT(scrape.cgroup("page_faults", path), 0);
  wait_until("a series to end", [&] {
    scrape = exporter.scrape();
    return scrape.text().find(path) == std::string::npos;
  });
  return scrape;
}

TEST(SeriesLife, WhatIsOnlyAsleepIsKept) {
  Exporter exporter({"--series.retention=1s"});
  const TestCgroup cgroup("asleep");
  const TestCgroup odd(cgroup, "\xff");
  const auto daemon = cgroup.start_workload(
      {"name=daemon", "beside=2", "forks=1", "faults=3000", "faults=1000", "say=ready", "pause"});
  const auto headless = cgroup.start_workload(
      {"name=headless", "idlers=1", "faults=2000", "say=ready", "exit-thread"});
  odd.run_workload({"faults=1000"});
  daemon->wait_for_output("ready");
  headless->wait_for_output("ready");
  wait_until("the daemon's child", [&] {
    return exporter.scrape().process("page_faults", cgroup.path(), "daemon") > 4000;
  });

  scrape_after_the_retention(exporter);
  const Scrape scrape = scrape_after_the_retention(exporter);
  EXPECT_THAT(scrape.process("page_faults", cgroup.path(), "daemon"), faults_and_start(4000));
  EXPECT_THAT(scrape.process("page_faults", cgroup.path(), "headless"), faults_and_start(2000));
  EXPECT_THAT(scrape.cgroup("page_faults", cgroup.path() + "/\uFFFD"), faults_and_start(1000));
  EXPECT_EQ(scrape.process("page_faults", cgroup.path() + "/\uFFFD", "workload"), 0);
}

void abandon_a_scrape(const Exporter& exporter) {
  const Fd client(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const sockaddr_in address{AF_INET, htons(exporter.port()), {htonl(INADDR_LOOPBACK)}};
  const std::string request = "GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n";
  // The request leaves only when the socket is closed.
  require(
      ::connect(client.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 &&
          ::send(client.get(), request.data(), request.size(), MSG_MORE) > 0,
      "ask for a scrape");
}

TEST(SeriesLife, AnAbandonedScrapeHasShownNothing) {
  Exporter exporter({"--series.retention=200ms"});
  exporter.scrape();
  std::string path;
  {
    const TestCgroup job("job");
    job.run_workload({"faults=5000"});
    path = job.path();
  }
  for (int i = 0; i < 5; ++i, ::usleep(300'000)) abandon_a_scrape(exporter);
  EXPECT_THAT(exporter.scrape().cgroup("page_faults", path), faults_and_start(5000));
}

TEST(SeriesLife, ARenamedV1CgroupHasItsNewPathAtOnce) {
  const std::string mount = "/sys/fs/cgroup/cpuacct";
  if (!std::filesystem::exists(mount + "/tasks")) GTEST_SKIP() << "this host has only cgroup v2";
  Exporter exporter({"--path.cgroupfs=" + mount});
  const TestCgroup cgroup("before", mount);
  const TestCgroup child(cgroup, "child");
  const auto worker = child.start_workload({"faults=3000", "stop", "faults=8000"});
  worker->wait_for_stop();
  exporter.scrape();
  std::filesystem::rename(cgroup.directory(), cgroup.directory() + "-after");
  worker->signal(SIGCONT);
  worker->wait();
  const Scrape scrape = exporter.scrape();
  std::filesystem::rename(cgroup.directory() + "-after", cgroup.directory());
  EXPECT_THAT(scrape.cgroup("page_faults", child.path()), faults_and_start(3000));
  EXPECT_THAT(scrape.cgroup("page_faults", cgroup.path() + "-after/child"), faults_and_start(8000));
}

TEST(SeriesLife, ACgroupThatIsMadeAgainHasALaterStart) {
  const auto unix_time = [] { return seconds_on(CLOCK_REALTIME); };
  const auto start_of = [](Exporter& exporter, const TestCgroup& cgroup) {
    return exporter.scrape().sum("pmuscope_cgroup_start_time_seconds", {{"cgroup", cgroup.path()}});
  };
  const auto between = [](double first, double last) {
    constexpr double kRounding = 0.02;
    return testing::AllOf(testing::Ge(first - kRounding), testing::Le(last + kRounding));
  };
  const double before_older = unix_time();
  const TestCgroup older("older");
  const auto sleeper = older.start_workload({"say=ready", "sleeps=1000000"});
  sleeper->wait_for_output("ready");
  const double after_older = unix_time();
  ::usleep(200'000);

  Exporter exporter;
  EXPECT_THAT(start_of(exporter, older), between(before_older, after_older));
  for (int life = 0; life < 2; ++life) {
    const double before = unix_time();
    const TestCgroup cgroup("restarted");
    const double after = unix_time();
    ::usleep(200'000);
    cgroup.run_workload({"faults=10"});
    EXPECT_THAT(start_of(exporter, cgroup), between(before, after));
  }
}

}  // namespace
}  // namespace pmuscope::test

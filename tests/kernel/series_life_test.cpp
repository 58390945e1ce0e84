// A series lasts as long as its cgroup or process, and until a scrape has delivered all of its
// work.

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
  EXPECT_GT(exporter.scrape().cgroup("page_faults", path), 0);
  return exporter.scrape_until("a series to end", [&](const Scrape& scrape) {
    return scrape.text().find(path) == std::string::npos;
  });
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

Fd send_request(const Exporter& exporter, const std::string& path, int flags) {
  Fd client(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const sockaddr_in address{AF_INET, htons(exporter.port()), {htonl(INADDR_LOOPBACK)}};
  const std::string request = "GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n";
  require(
      ::connect(client.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 &&
          ::send(client.get(), request.data(), request.size(), flags) > 0,
      "ask for " + path);
  return client;
}

long sockets_of(pid_t pid) {
  const std::filesystem::directory_iterator fds("/proc/" + std::to_string(pid) + "/fd");
  return std::count_if(begin(fds), end(fds), [](const auto& fd) {
    std::error_code closed;
    return std::filesystem::read_symlink(fd, closed).string().starts_with("socket:");
  });
}

// Starts a scrape and hangs up. Returns when the exporter has handled that. `idle_sockets` is the
// number of sockets that the exporter holds with no client.
void abandon_a_scrape(Exporter& exporter, long idle_sockets) {
  send_request(exporter, "/metrics", MSG_MORE);  // MSG_MORE holds the request until the close
  // Connections are accepted in order, so an answer on a later connection shows that this one was
  // accepted.
  char answer = 0;
  require(::read(send_request(exporter, "/", 0).get(), &answer, 1) == 1, "read an answer");
  wait_until("the connections to close",
             [&] { return sockets_of(exporter.process().pid()) <= idle_sockets; });
}

TEST(SeriesLife, AnAbandonedScrapeHasShownNothing) {
  Exporter exporter({"--series.retention=1ms"});
  const long idle_sockets = sockets_of(exporter.process().pid());
  exporter.scrape();
  std::string path;
  {
    const TestCgroup job("job");
    job.run_workload({"faults=5000"});
    path = job.path();
  }
  for (int i = 0; i < 5; ++i) abandon_a_scrape(exporter, idle_sockets);
  EXPECT_THAT(exporter.scrape().cgroup("page_faults", path), faults_and_start(5000));
}

TEST(SeriesLife, ARenamedV1CgroupHasItsNewPathAtOnce) {
  const std::string mount = v1_mount_of("cpuacct");
  if (mount.empty()) GTEST_SKIP() << "this host has only cgroup v2";
  Exporter exporter({"--path.cgroupfs=" + mount});
  const TestCgroup cgroup("before", mount);
  const TestCgroup child(cgroup, "child");
  const auto worker = child.start_workload({"faults=3000", "stop", "faults=8000"});
  worker->wait_for_stop();
  exporter.scrape();
  std::filesystem::rename(cgroup.directory(), cgroup.directory() + "-after");
  worker->resume();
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
  // Each range is widened by the rounding of a start time, and ends before anything else happens.
  constexpr double kRounding = 0.02;
  const auto open_bracket = [&] { return unix_time() - kRounding; };
  const auto close_bracket = [&] {
    const double end = unix_time() + kRounding;
    wait_until("the bracket to be over", [&] { return unix_time() > end + kRounding; });
    return end;
  };
  const double before_older = open_bracket();
  const TestCgroup older("older");
  const auto sleeper = older.start_workload({"say=ready", "sleeps=1000000"});
  sleeper->wait_for_output("ready");
  const double after_older = close_bracket();

  Exporter exporter;
  EXPECT_THAT(start_of(exporter, older), between(before_older, after_older));
  for (int life = 0; life < 2; ++life) {
    const double before = open_bracket();
    const TestCgroup cgroup("restarted");
    const double after = close_bracket();
    cgroup.run_workload({"faults=10"});
    EXPECT_THAT(start_of(exporter, cgroup), between(before, after));
  }
}

}  // namespace
}  // namespace pmuscope::test

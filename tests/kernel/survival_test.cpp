// Checks the exporter under signals, restarts, concurrent use and missing privileges.

#include <linux/bpf.h>
#include <linux/capability.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <filesystem>
#include <thread>

#include "base/fd.h"
#include "base/file.h"
#include "kernel/expect.h"
#include "workloads/known_work.h"

namespace pmuscope::test {
namespace {

using testing::HasSubstr;

// The ids of a process's BPF programs or maps.
std::vector<uint32_t> bpf_ids(pid_t pid, const std::string& field) {
  std::vector<uint32_t> ids;
  for (const auto& entry :
       std::filesystem::directory_iterator("/proc/" + std::to_string(pid) + "/fdinfo")) {
    const std::string info = read_kernel_file(entry.path()).value_or("");
    if (const size_t at = info.find(field); at != std::string::npos) {
      ids.push_back(std::stoul(info.substr(at + field.size())));
    }
  }
  return ids;
}

bool any_in_kernel(bpf_cmd command, const std::vector<uint32_t>& ids) {
  return std::any_of(ids.begin(), ids.end(), [command](uint32_t id) {
    bpf_attr attributes{};
    attributes.prog_id = id;
    return bool(Fd(static_cast<int>(::syscall(SYS_bpf, command, &attributes, 12))));
  });
}

class Stopping : public testing::TestWithParam<int> {};

TEST_P(Stopping, LeavesNothingInTheKernelAndARestartCounts) {
  Exporter first;
  first.scrape();
  const auto programs = bpf_ids(first.process().pid(), "prog_id:");
  const auto maps = bpf_ids(first.process().pid(), "map_id:");
  ASSERT_TRUE(any_in_kernel(BPF_PROG_GET_FD_BY_ID, programs));
  first.process().signal(GetParam());
  EXPECT_EQ(first.process().wait(), GetParam() == SIGKILL ? 128 + SIGKILL : 0);
  wait_until("the programs to go", [&] { return !any_in_kernel(BPF_PROG_GET_FD_BY_ID, programs); });
  wait_until("the maps to go", [&] { return !any_in_kernel(BPF_MAP_GET_FD_BY_ID, maps); });

  Exporter second;
  const TestCgroup cgroup("restart");
  cgroup.run_workload({"faults=5000"});
  EXPECT_THAT(second.scrape().cgroup("page_faults", cgroup.path()), faults_and_start(5000));
}

INSTANTIATE_TEST_SUITE_P(Signals, Stopping, testing::Values(SIGTERM, SIGKILL));

TEST(Survival, WorkDuringSigstopIsCounted) {
  const char* seconds = std::getenv("PMUSCOPE_STOP_SECONDS");
  Exporter exporter;
  exporter.scrape();
  exporter.process().stop();
  const TestCgroup cgroup("stopped");
  cgroup.run_workload({"faults=5000"});
  if (seconds != nullptr) ::sleep(std::atoi(seconds));
  cgroup.run_workload({"faults=25000"});
  exporter.process().resume();
  EXPECT_THAT(exporter.scrape().cgroup("page_faults", cgroup.path()), faults_and_start(30000, 2));
}

TEST(Survival, TwoExportersAtOnceAreBothRight) {
  Exporter first;
  Exporter second({"--process.by=pid"});
  const TestCgroup cgroup("twice");
  cgroup.run_workload({"faults=5000"});
  const double faults = first.scrape().cgroup("page_faults", cgroup.path());
  EXPECT_THAT(faults, faults_and_start(5000));
  EXPECT_EQ(second.scrape().cgroup("page_faults", cgroup.path()), faults);
}

TEST(Survival, ConcurrentScrapesEachKeepThePromises) {
  Exporter exporter({kTinyBudget});  // so that the budget's thread has work too
  const TestCgroup cgroup("concurrent");
  const auto busy = cgroup.start_workload({"fault-rate=5000"});
  std::vector<std::jthread> scrapers(4);
  for (std::jthread& scraper : scrapers) {
    scraper = std::jthread([&] {
      Scrape last;
      wait_until("the workload", [&] {
        return exporter.scrape_after(last).node("page_faults") > 10000 &&
               last.cgroup("page_faults", cgroup.path()) > 5000;
      });
      EXPECT_GT(last.cgroup("cpu_seconds", cgroup.path()), 0);
    });
  }
}

TEST(Survival, OnlyTheCapabilitiesThatAreStillNeededAreKept) {
  Exporter exporter;
  exporter.scrape();
  uint64_t expected = (1ULL << CAP_BPF) | (1ULL << CAP_PERFMON);
  if (std::stoi(*read_kernel_file("/proc/sys/kernel/perf_event_paranoid")) >= 3) {
    expected |= 1ULL << CAP_SYS_ADMIN;
  }
  for (const std::string& thread : threads_of(exporter.process().pid())) {
    const auto status = read_kernel_file(thread + "/status");
    if (!status) continue;  // a connection's thread has just ended
    EXPECT_EQ(std::stoull(status->substr(status->find("CapPrm:") + 7), nullptr, 16), expected);
  }
}

TEST(Survival, ALowSoftLimitOnDescriptorsIsRaised) {
  Exporter exporter({}, [] {
    const rlimit limit{16, 1024};
    ::setrlimit(RLIMIT_NOFILE, &limit);
  });
  EXPECT_EQ(exporter.scrape().sum("process_max_fds"), 1024);
}

// The one line that serve prints when it cannot start.
std::string refusal(const std::function<void()>& prepare) {
  Child serve({built("pmuscope"), "--web.listen-address=127.0.0.1:0"}, prepare);
  EXPECT_EQ(serve.wait(), 1);
  EXPECT_THAT(serve.output(), testing::Not(HasSubstr("\n")));
  Child check({built("pmuscope"), "check", "--web.listen-address=127.0.0.1:0"}, prepare);
  EXPECT_EQ(check.wait(), 1) << check.output();
  return serve.output();
}

TEST(Refusal, ALowHardLimitOnDescriptorsNamesTheNumberNeeded) {
  EXPECT_THAT(refusal([] {
                const rlimit limit{24, 24};
                ::setrlimit(RLIMIT_NOFILE, &limit);
              }),
              testing::ContainsRegex("[0-9]+ file descriptors are needed.*ulimit -n"));
}

TEST(Refusal, MissingPrivilegeNamesTheCapabilities) {
  const auto without = [](std::vector<int> capabilities) {
    return [capabilities = std::move(capabilities)] {
      for (const int capability : capabilities) ::prctl(PR_CAPBSET_DROP, capability);
    };
  };
  EXPECT_THAT(refusal(without({CAP_SYS_ADMIN, CAP_BPF, CAP_PERFMON})), HasSubstr("CAP_"));
  EXPECT_THAT(refusal(without({CAP_SYS_ADMIN, CAP_BPF})), HasSubstr("CAP_"));
}

TEST(Refusal, MissingBtfNamesTheKernelOption) {
  EXPECT_THAT(refusal([] {
                require(::unshare(CLONE_NEWNS) == 0 &&
                            ::mount("", "/", "", MS_REC | MS_PRIVATE, "") == 0 &&
                            ::mount("none", "/sys/kernel/btf", "tmpfs", 0, "") == 0,
                        "hide the BTF");
              }),
              HasSubstr("CONFIG_DEBUG_INFO_BTF"));
}

}  // namespace
}  // namespace pmuscope::test

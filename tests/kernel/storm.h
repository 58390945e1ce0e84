#pragma once

#include <linux/bpf.h>
#include <sys/syscall.h>

#include <csignal>
#include <filesystem>
#include <map>
#include <sstream>

#include "base/fd.h"
#include "base/file.h"
#include "kernel/expect.h"
#include "workloads/known_work.h"

namespace pmuscope::test {

// A ping-pong between two cgroups. One side takes a page fault every few round trips.
struct Storm {
  static constexpr double kUntilEnded = 1e6;

  TestCgroup both;
  TestCgroup faulting{both, "faulting"};
  TestCgroup other{both, "other"};
  std::unique_ptr<Child> pair;
  pid_t other_pid = 0;
  double faults = 0;  // set when the storm is over

  explicit Storm(const std::string& cpus, int trips_per_fault = 8, double seconds = kUntilEnded)
      : both("storm" + std::to_string(trips_per_fault)),
        pair(faulting.start({built("pingpong"), cpus, std::to_string(seconds),
                             std::to_string(trips_per_fault), faulting.directory(),
                             other.directory()})) {
    wait_until("the storm to begin", [this] {
      return bool(std::ifstream(other.directory() + "/cgroup.procs") >> other_pid);
    });
  }

  void signal(int number) const {
    pair->signal(number);
    ::kill(other_pid, number);
  }

  void end() {
    pair->signal(SIGUSR1);
    wait();
  }

  void wait() {
    ASSERT_EQ(pair->wait(), 0) << pair->output();
    double ignored = 0;
    std::istringstream(pair->output()) >> ignored >> ignored >> faults;
  }
};

// Whether all counts were exact between two consecutive scrapes.
inline bool is_exact(Exporter& exporter) {
  const double before = exporter.scrape().sum("pmuscope_exact_seconds_total");
  return exporter.scrape().sum("pmuscope_exact_seconds_total") > before;
}

// The ids of the links that a process holds to a BPF program, by file descriptor, as the kernel
// lists them.
inline std::map<int, uint32_t> links_to(pid_t pid, const std::string& program) {
  std::map<int, uint32_t> links;
  for (const auto& entry :
       std::filesystem::directory_iterator("/proc/" + std::to_string(pid) + "/fdinfo")) {
    const std::string info = read_kernel_file(entry.path()).value_or("");
    if (info.find("link_id:") == std::string::npos) continue;
    const auto field = [&info](const std::string& name) {
      return static_cast<uint32_t>(std::stoul(info.substr(info.find(name) + name.size())));
    };
    bpf_attr by_id{};
    by_id.prog_id = field("prog_id:");
    const Fd fd(static_cast<int>(::syscall(SYS_bpf, BPF_PROG_GET_FD_BY_ID, &by_id, 12)));
    bpf_prog_info described{};
    bpf_attr query{};
    query.info = {static_cast<uint32_t>(fd.get()), offsetof(bpf_prog_info, ifindex),
                  reinterpret_cast<uintptr_t>(&described)};
    ::syscall(SYS_bpf, BPF_OBJ_GET_INFO_BY_FD, &query, sizeof(query.info));
    if (described.name == program) links[std::stoi(entry.path().filename())] = field("link_id:");
  }
  return links;
}

inline bool is_attached(Exporter& exporter, const std::string& program) {
  return !links_to(exporter.process().pid(), program).empty();
}

inline void wait_until_detached(Exporter& exporter, const std::string& program) {
  wait_until(program + " to be detached", [&] { return !is_attached(exporter, program); });
}

inline bool has_msr_tsc() {
  return std::filesystem::exists("/sys/bus/event_source/devices/msr/events/tsc");
}

}  // namespace pmuscope::test

#pragma once

#include <filesystem>

#include "kernel/expect.h"

namespace pmuscope::test {

// A cgroup with the CPU controller, which on a hybrid host is in a tree of its own.
class Tenant {
 public:
  explicit Tenant(const std::string& name) : cgroup_(name) {
    if (!has("cpu.max") && !has("cpu.shares") && !v1_mount_of("cpu").empty()) {
      cpu_.emplace(name, v1_mount_of("cpu"));
    }
  }

  const TestCgroup& cgroup() const { return cgroup_; }
  const std::string& path() const { return cgroup_.path(); }
  bool has(const std::string& file) const {
    return std::filesystem::exists(cpu().directory() + "/" + file);
  }
  void write(const std::string& file, const std::string& text) const { cpu().write(file, text); }

  void set_quota(int percent) const {
    const std::string microseconds = std::to_string(percent * 1000);
    write(has("cpu.max") ? "cpu.max" : "cpu.cfs_quota_us", microseconds);
  }

  void set_weight(int times_the_usual) const {
    const bool v2 = has("cpu.weight");
    write(v2 ? "cpu.weight" : "cpu.shares", std::to_string(times_the_usual * (v2 ? 100 : 1024)));
  }

  // The workload runs until the tenant is destroyed.
  Child& start(const Words& steps, int cpu = 1, const Words& before_joining = {}) {
    Words command = {built("workload"), "pin=" + std::to_string(cpu)};
    command.insert(command.end(), before_joining.begin(), before_joining.end());
    if (cpu_) command.push_back("join=" + cpu_->directory() + "/cgroup.procs");
    command.push_back("join=" + cgroup_.directory() + "/cgroup.procs");
    command.insert(command.end(), steps.begin(), steps.end());
    return *children_.emplace_back(std::make_unique<Child>(command));
  }

 private:
  const TestCgroup& cpu() const { return cpu_ ? *cpu_ : cgroup_; }

  TestCgroup cgroup_;
  std::optional<TestCgroup> cpu_;
  std::vector<std::unique_ptr<Child>> children_;
};

inline const Words kHog = {"spin=1000"};

// The part of a tenant's wait that has this cause, in seconds.
inline double delay_of(const Scrape& scrape, const Tenant& waiter, const std::string& cause) {
  return scrape.sum("pmuscope_cgroup_delayed_seconds_total",
                    {{"cgroup", waiter.path()}, {"cause", cause}});
}

// The part that is blamed on this neighbour.
inline double delay_of(const Scrape& scrape, const Tenant& waiter, const Tenant& by) {
  return scrape.sum("pmuscope_cgroup_delayed_seconds_total", {{"cgroup", waiter.path()},
                                                              {"cause", "contention"},
                                                              {"by_cgroup", by.path()},
                                                              {"by_workload", by.path()}});
}

}  // namespace pmuscope::test

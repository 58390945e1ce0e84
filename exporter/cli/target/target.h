#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/cpu_list.h"
#include "base/duration.h"
#include "base/host.h"
#include "counting/kernel/task_filter.h"

namespace pmuscope {

// What `stat` or `hot` is pointed at, and for how long. Beside another target, a command only sets
// the length of the run.
struct Target {
  std::vector<pid_t> pids;
  std::vector<pid_t> threads;
  std::string cgroup;
  bool all_cpus = false;
  CpuList cpus;
  std::vector<std::string> command;
  std::optional<Duration> duration;
  bool kills_children = false;   // of the command, when the run ends
  std::string cgroup_directory;  // set by resolve()

  // Checks that there is one target. In `host` it sets the CPUs to leave out, and the mount of the
  // cgroup's hierarchy. Throws UsageError or Error.
  void resolve(Host& host);

  bool has_tasks() const { return !pids.empty() || !threads.empty(); }
  bool is_whole_cpus() const { return (all_cpus || !cpus.empty()) && cgroup.empty(); }
  bool is_command() const { return !has_tasks() && cgroup.empty() && !is_whole_cpus(); }
  bool is_timed_by_sleep() const;

  // `child` is the command's process, before its exec.
  TaskFilter task_filter(pid_t child) const;

  // "make -j4", "pid 812", "cgroup /system.slice" or "system wide"
  std::string describe() const;
};

// Tells a user at a terminal what the silence means.
void mention_how_to_stop(const Target& target);

// Tells the user if some CPUs are not looked at.
void mention_excluded_cpus(const CpuList& cpus);

// Warns of work that the hooks could not follow, if there was any. The count is as in Report.
void mention_unfollowed(bool of_cgroup, uint64_t count);

}  // namespace pmuscope

#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

#include "bpf/abi.h"

namespace pmuscope {

// Tells the BPF programs which tasks belong to the target of `stat` or `hot`. The default filter
// passes every task.
struct TaskFilter : pmu_target {
  std::vector<pid_t> chosen;  // the processes, the threads or the command that were named
};

// A child that has not yet called exec: it is followed from exec on, with all its descendants.
TaskFilter command_filter(pid_t pid);

// Running processes with all their threads, and the children that they start from now on.
TaskFilter pid_filter(std::vector<pid_t> pids);

// Running threads, and the threads and children that they start from now on.
TaskFilter thread_filter(std::vector<pid_t> threads);

// A cgroup and its descendants, by its directory in the hierarchy that is followed.
TaskFilter cgroup_filter(const std::string& directory);

// The inode of this process's pid namespace.
uint64_t own_pid_namespace();

}  // namespace pmuscope

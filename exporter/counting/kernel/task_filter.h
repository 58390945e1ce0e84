#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "bpf/abi.h"

namespace pmuscope {

// What `stat` and `hot` look at. A default one is everything.
struct TaskFilter : pmu_target {
  std::vector<pid_t> chosen;  // running processes or threads
};

// A child that has not yet called exec: it is followed from exec on, with all its descendants.
TaskFilter command_filter(pid_t pid);

// Running processes with all their threads, and the children that they start from now on.
TaskFilter pid_filter(std::vector<pid_t> pids);

// Running threads, and the threads and children that they start from now on.
TaskFilter thread_filter(std::vector<pid_t> threads);

// The inode of this process's pid namespace.
uint64_t own_pid_namespace();

// A cgroup and its descendants, by its directory in the hierarchy that is followed.
TaskFilter cgroup_filter(const std::string& directory);

}  // namespace pmuscope

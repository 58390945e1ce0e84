#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "bpf/abi.h"

namespace pmuscope {

// What `stat` and `hot` look at. A default one is everything.
struct Target : pmu_target {
  std::vector<pid_t> chosen;  // running processes or threads
};

// A child that has not yet called exec: it is followed from exec on, with all its descendants.
Target command_target(pid_t pid);

// Running processes with all their threads, and the children that they start from now on.
Target pid_target(std::vector<pid_t> pids);

// Running threads, and the threads and children that they start from now on.
Target thread_target(std::vector<pid_t> threads);

// The inode of this process's pid namespace.
uint64_t own_pid_namespace();

// A cgroup and its descendants, by its directory in the hierarchy that is followed.
Target cgroup_target(const std::string& directory);

}  // namespace pmuscope

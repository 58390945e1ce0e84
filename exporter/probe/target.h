#pragma once

#include <sys/types.h>

#include <string>

#include "bpf/abi.h"

namespace pmuscope {

// What `stat` and `hot` look at. A default one is everything.
using Target = pmu_target;

// A child that has not yet called exec: it is followed from exec on, with all its descendants.
Target command_target(pid_t pid);

// A running process with all its threads, and the children that it starts from now on.
Target pid_target(pid_t pid);

// A cgroup and its descendants, by its directory in the hierarchy that is followed.
Target cgroup_target(const std::string& directory);

}  // namespace pmuscope

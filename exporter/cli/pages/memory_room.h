#pragma once

#include <cstdint>
#include <string>

#include "base/file.h"
#include "workloads/cgroups/hierarchy.h"

namespace pmuscope {

// How far a process can grow before it meets a limit. The cache of files that is not in use counts
// as room.
struct MemoryRoom {
  uint64_t bytes = 0;
  std::string limit;  // "the memory limit of the cgroup /a", or "the host's free memory"
};

// `directory` is the process's in /proc. Throws Error if its cgroup's limits cannot be seen.
MemoryRoom memory_room(const std::string& directory, const Hierarchy& hierarchy,
                       const HostPaths& paths);

}  // namespace pmuscope

#pragma once

#include <cstdint>
#include <string>

#include "base/file.h"
#include "workloads/cgroups/hierarchy.h"

namespace pmuscope {

// How far a process can grow before it meets a limit. Inactive page cache counts as free.
struct MemoryHeadroom {
  uint64_t bytes = 0;
  std::string limit;  // "the memory limit of the cgroup /a", or "the host's free memory"
};

// `directory` is the process's directory in /proc. Throws Error if its cgroup's limits cannot be
// seen.
MemoryHeadroom memory_headroom(const std::string& directory, const Hierarchy& hierarchy,
                               const HostPaths& paths);

}  // namespace pmuscope

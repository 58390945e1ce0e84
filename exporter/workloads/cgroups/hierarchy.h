#pragma once

#include <string>
#include <vector>

#include "bpf/abi.h"

namespace pmuscope {

// The cgroup tree that is followed.
struct Hierarchy {
  pmu_hierarchy kind = PMU_V2;
  std::string name = "v2";  // or the v1 controller
  std::string mode = "v2";  // of the host: v2, v1 or hybrid
  // These are empty if the host's whole tree is not mounted here.
  std::string mount;
  std::string memory_mount;
  bool memory_is_v1 = false;
};

// Picks among the cgroup mounts at or under `root`, or among all if that is empty: the one that
// holds the containers. Throws UsageError if `root` has none.
Hierarchy find_hierarchy(const std::string& root,
                         const std::string& mounts_file = "/proc/self/mounts");

// Where whole trees are mounted, in find_hierarchy's order of preference. Throws as that does.
std::vector<std::string> hierarchy_mounts(const std::string& root,
                                          const std::string& mounts_file = "/proc/self/mounts");

}  // namespace pmuscope

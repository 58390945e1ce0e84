#pragma once

#include <string>
#include <vector>

#include "bpf/abi.h"

namespace pmuscope {

// The cgroup hierarchy to which pmuscope attributes work.
struct Hierarchy {
  pmu_hierarchy kind = PMU_V2;
  std::string name = "v2";  // or the v1 controller
  std::string mode = "v2";  // of the host: v2, v1 or hybrid
  // These are empty if the host's whole tree is not mounted here.
  std::string mount;
  std::string memory_mount;
  bool memory_is_v1 = false;
};

// Picks the cgroup mount that holds the containers. A non-empty `root` limits the choice to mounts
// at or under that path. Throws UsageError if there is no mount there.
Hierarchy find_hierarchy(const std::string& root);

// The mount points of whole hierarchies, best first. Throws UsageError as find_hierarchy does.
std::vector<std::string> hierarchy_mounts(const std::string& root);

}  // namespace pmuscope

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "workloads/cgroups/cgroup_names.h"

namespace pmuscope {

// The names that the path alone gives: pod_uid, container_id, unit and workload. The workload is
// derived from the first three, or else is the path itself.
CgroupNames names_from_path(std::string_view path);

// A pod that a path passes through, and the container directly in it, if any.
struct PodLevel {
  std::string pod_uid;
  std::string container_id;
};

// Outermost first. There are several where one cluster runs in a pod of another.
std::vector<PodLevel> pod_levels(std::string_view path);

}  // namespace pmuscope

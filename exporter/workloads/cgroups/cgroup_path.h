#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pmuscope {

// A pod that a path passes through, and the container directly in it, if any.
struct PodLevel {
  std::string pod_uid;
  std::string container_id;
};

// Outermost first. There are several where one cluster runs in a pod of another.
std::vector<PodLevel> pod_levels(std::string_view path);

}  // namespace pmuscope

#pragma once

#include <cstdint>
#include <string>

#include "base/file.h"
#include "workload/hierarchy.h"

// Whether something that has done no work for a while has ended or is only asleep.
namespace pmuscope {

bool cgroup_lives(const Hierarchy& hierarchy, const std::string& path);

bool process_lives(const HostPaths& paths, uint32_t pid, const std::string& comm);

}  // namespace pmuscope

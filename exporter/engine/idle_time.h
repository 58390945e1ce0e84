#pragma once

#include <map>

#include "base/file.h"

namespace pmuscope {

// Each online CPU's idle nanoseconds since boot, from /proc/stat. Empty if that is unreadable.
std::map<int, double> read_idle_ns(const HostPaths& paths);

}  // namespace pmuscope

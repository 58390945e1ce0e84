#pragma once

#include <string>

#include "base/file.h"

namespace pmuscope {

// Why perf_event_open failed with this errno and what to do, if the fault is not in the event or
// the CPU. Otherwise empty.
std::string denial_advice(int error, const HostPaths& paths);

}  // namespace pmuscope

#pragma once

#include <map>

#include "base/file.h"

namespace pmuscope {

// What one CPU has done since boot, in nanoseconds, by /proc/stat.
struct CpuTimes {
  double idle = 0;
  double tasks = 0;
  double interrupts = 0;
};

// For each online CPU. Empty if the file is unreadable.
std::map<int, CpuTimes> read_cpu_times(const HostPaths& paths);

// How long the idle task held the CPU. That includes the interrupts that came while it did, which
// the kernel does not tell apart, so it gets its share of all.
double idle_ns_between(const CpuTimes& before, const CpuTimes& after);

}  // namespace pmuscope

#pragma once

#include "base/cpu_list.h"

namespace pmuscope {

// The CPUs that the calling thread may run on.
CpuList allowed_cpus();

// Pins the calling thread to one CPU until destroyed. Converts to false if the cpuset forbids that.
class CpuPin {
 public:
  explicit CpuPin(int cpu);
  CpuPin(const CpuPin&) = delete;
  ~CpuPin();

  explicit operator bool() const { return pinned_; }

 private:
  CpuList before_;
  bool pinned_;
};

}  // namespace pmuscope

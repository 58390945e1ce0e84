#pragma once

#include "base/cpu_list.h"

namespace pmuscope {

// The CPUs that the calling thread may run on.
CpuList allowed_cpus();

// Keeps the calling thread on one CPU while it lives. False if the thread's cpuset forbids it.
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

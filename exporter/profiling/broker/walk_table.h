#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "base/fd.h"
#include "bpf/profiling/walk_abi.h"

namespace pmuscope {

// The sampler's table of walks, mapped into this process. Writing to it needs no system call, and
// so no capability.
class WalkTable {
 public:
  // Throws Error.
  explicit WalkTable(const Fd& map);

  // Entries are never removed. If the family's slots are taken, the oldest is replaced, and its
  // family gets a new entry after its next sample.
  void set(uint64_t family, const pmu_walk& walk);

 private:
  std::unique_ptr<pmu_walk_slot, void (*)(pmu_walk_slot*)> slots_;
};

// The family of the process that has this directory in /proc, as the sampler computes it.
uint64_t family_of(const std::string& proc_directory);

}  // namespace pmuscope

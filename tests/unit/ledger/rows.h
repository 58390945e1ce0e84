#pragma once

#include "ledger/ledger.h"

namespace pmuscope::test {

// Columns: CPU time, a software count, and a hardware count with its group's three times.
enum Event { kCpu, kSoftware, kHardware };

inline Layout small_layout() {
  return {.columns = 6, .events = {{{0}}, {{1}}, {{2}, 0}}, .groups = {{3, 4, 5}}};
}

inline Row row_of(const std::string& cgroup, const std::string& comm, Counts counts) {
  counts.resize(6);
  return {.cgroup = std::make_shared<CgroupLabel>(cgroup), .comm = comm, .counts = counts};
}

// Names are paths, every snapshot is delivered, and whatever is idle has ended.
inline Surroundings empty_world() {
  return {.delivered_serial = UINT64_MAX,
          .names = [](const std::string& path) { return CgroupNames{.workload = path}; },
          .cgroup_exists = [](const std::string&) { return false; }};
}

inline Time at_second(double second) { return Time(std::chrono::hours(1) + from_seconds(second)); }

}  // namespace pmuscope::test

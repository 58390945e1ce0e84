#pragma once

#include "ledger/ledger.h"

namespace pmuscope::test {

// Columns: CPU time, a software count, and a hardware count with its enabled and running times.
enum Event { kCpu, kSoftware, kHardware };

inline Layout small_layout() {
  return {.columns = 5, .events = {{{0}}, {{1}}, {{2}, 0}}, .groups = {{3, 4}}};
}

inline Row row_of(const std::string& cgroup, const std::string& comm, Counts counts) {
  counts.resize(5);
  return {.cgroup = std::make_shared<std::string>(cgroup), .comm = comm, .counts = counts};
}

// Names are paths, and whatever is idle has ended.
inline Surroundings empty_world() {
  return {.names = [](const std::string& path) { return CgroupNames{.workload = path}; },
          .cgroup_lives = [](const std::string&) { return false; },
          .process_lives = [](uint32_t, const std::string&) { return false; }};
}

inline Time at_second(double second) { return Time(std::chrono::hours(1) + from_seconds(second)); }

}  // namespace pmuscope::test

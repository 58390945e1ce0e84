#pragma once

#include <functional>

#include "counting/ledger/ledger.h"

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

// Answers the ledger's questions as the engine does. Unless it is changed, names are paths, every
// snapshot is delivered, and whatever is idle has ended.
struct World {
  uint64_t delivered_serial = UINT64_MAX;
  uint64_t names_version = 0;
  std::function<CgroupNames(const std::string&)> names = [](const std::string& path) {
    return CgroupNames{.workload = path};
  };
  std::function<bool(const std::string&)> cgroup_exists = [](const std::string&) { return false; };

  Snapshot snapshot(Ledger& ledger, Time now) const {
    CgroupFacts facts{delivered_serial, names_version};
    for (const SharedLabel& label : ledger.idle_cgroups(now)) {
      facts.exists[label] = cgroup_exists(label->path());
    }
    for (const SharedLabel& label : ledger.cgroups_to_name(names_version)) {
      facts.names[label] = std::make_shared<CgroupNames>(names(label->text));
    }
    return ledger.snapshot(now, facts);
  }
};

inline Time at_second(double second) { return Time(std::chrono::hours(1) + from_seconds(second)); }

}  // namespace pmuscope::test

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/names.h"

namespace pmuscope {

struct Totals {
  std::vector<std::optional<double>> events;  // as Plan::events; empty until first measured
  std::vector<double> counted_ns;             // as Plan::groups

  bool operator==(const Totals&) const = default;
};

struct ProcessTotals {
  std::string comm;
  uint32_t pid = 0;  // 0 unless processes are counted by pid
  Totals totals;
};

struct CgroupTotals {
  std::string path;
  std::shared_ptr<const CgroupNames> names;
  bool renamed = false;  // these totals stand still; the cgroup goes on under newer names
  Totals totals;
  std::vector<ProcessTotals> processes;
};

// Every series at one moment. Cgroups are in the order of their paths.
struct Snapshot {
  uint64_t serial = 0;  // from 1
  Totals node;
  std::vector<CgroupTotals> cgroups;
  uint64_t cgroup_overflows = 0;
  uint64_t process_overflows = 0;
};

}  // namespace pmuscope

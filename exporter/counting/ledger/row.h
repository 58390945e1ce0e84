#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "counting/ledger/cgroup_label.h"
#include "workloads/cgroups/cgroup_names.h"

namespace pmuscope {

// Raw counts, one for each column. They are doubles, as in Prometheus, and so exact up to 2^53. A
// large machine's cycles would wrap 64 bits within a year.
using Counts = std::vector<double>;

inline void add_to(Counts& sum, const Counts& counts) {
  for (size_t column = 0; column < sum.size(); ++column) sum[column] += counts[column];
}

// What the columns of a row mean. The first event is CPU nanoseconds.
struct Layout {
  struct Event {
    std::vector<size_t> columns;  // the event is their sum
    std::optional<size_t> group;
  };
  struct Group {
    size_t enabled_column;
    size_t running_column;
    size_t absent_column;  // time on CPUs that did not have the group open
  };
  struct Wait {
    size_t event;
    size_t throttled_column;  // the most of the wait that CPU throttling can explain
  };

  size_t columns = 0;
  std::vector<Event> events;
  std::vector<Group> groups;
  std::optional<Wait> wait;
};

// Tells apart the cgroups that have had the same path, as when a service restarts.
struct CgroupBirth {
  uint64_t id = 0;  // a later cgroup has a larger id; 0 if unknown
  double unix_seconds = 0;
};

// Counts of one process, as read from the kernel.
struct Row {
  std::shared_ptr<const CgroupLabel> cgroup;  // null if unknown
  std::string comm{kOther};                   // valid UTF-8
  uint32_t pid = 0;                           // 0 unless processes are counted by pid
  Counts counts;
  std::string program;  // as in ProcessTotals
  std::string thread;
  CgroupBirth birth;
};

}  // namespace pmuscope

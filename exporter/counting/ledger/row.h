#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "counting/ledger/cgroup_label.h"
#include "workloads/cgroups/cgroup_names.h"

namespace pmuscope {

// Raw counts, one for each column. Doubles, as Prometheus has: they are exact up to 2^53, and a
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
    size_t throttled_column;  // as much of it as a quota can account for
  };

  size_t columns = 0;
  std::vector<Event> events;
  std::vector<Group> groups;
  std::optional<Wait> wait;
};

// Which of the cgroups that have had a path this is.
struct CgroupBirth {
  uint64_t id = 0;  // a later one has a larger id; 0 if unknown
  double unix_seconds = 0;
};

// Some work of one process.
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

#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/duration.h"
#include "workloads/cgroups/cgroup_stats.h"
#include "workloads/cgroups/hierarchy.h"

namespace pmuscope {

// Reads kCgroupStats for a bounded number of cgroups a call, the longest unread first, so that a
// scrape's cost does not grow with their number.
class CgroupStatReader {
 public:
  static constexpr size_t kReadsPerCall = 128;

  explicit CgroupStatReader(Hierarchy hierarchy) : hierarchy_(std::move(hierarchy)) {}

  // The latest values for those paths that have any. Other paths are forgotten.
  std::map<std::string, CgroupStatValues> read(const std::vector<std::string>& paths, Time now);

 private:
  struct Reading {
    Time time{};
    CgroupStatValues values;
  };

  CgroupStatValues read_one(const std::string& path) const;

  Hierarchy hierarchy_;
  std::map<std::string, Reading> readings_;
};

}  // namespace pmuscope

#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/duration.h"
#include "model/report.h"
#include "workload/hierarchy.h"

namespace pmuscope {

// Reads memory.stat for a bounded number of cgroups a call, the longest unread first, so that a
// scrape's cost does not grow with their number.
class MemoryReader {
 public:
  static constexpr size_t kReadsPerCall = 128;

  explicit MemoryReader(Hierarchy hierarchy) : hierarchy_(std::move(hierarchy)) {}

  // The latest figures for those paths that have any. Other paths are forgotten.
  std::map<std::string, CgroupMemory> read(const std::vector<std::string>& paths, Time now);

 private:
  struct Reading {
    Time time{};
    std::optional<CgroupMemory> memory;
  };

  std::optional<CgroupMemory> read_one(const std::string& path) const;

  Hierarchy hierarchy_;
  std::map<std::string, Reading> readings_;
};

}  // namespace pmuscope

#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace pmuscope {

// A line "KEY NUMBER" in one of a cgroup's files.
struct CgroupField {
  std::string_view file;  // empty if this version of cgroups lacks it
  std::string_view key;
};

// A metric that is read from a cgroup's file.
struct CgroupStat {
  std::string_view name;  // follows pmuscope_cgroup_; with _total it is a counter
  std::string_view help;
  CgroupField v2;
  CgroupField v1;
  double scale = 1;  // from the file's unit to the metric's
};

// In the order of the exposition.
inline constexpr auto kCgroupStats = std::to_array<CgroupStat>({
    {.name = "memory_anon_bytes",
     .help = "Anonymous memory of a cgroup.",
     .v2 = {"memory.stat", "anon"},
     .v1 = {"memory.stat", "rss"}},
    {.name = "memory_anon_huge_bytes",
     .help = "Anonymous memory of a cgroup that is in transparent huge pages.",
     .v2 = {"memory.stat", "anon_thp"},
     .v1 = {"memory.stat", "rss_huge"}},
});

using CgroupStatValues = std::array<std::optional<double>, kCgroupStats.size()>;

}  // namespace pmuscope

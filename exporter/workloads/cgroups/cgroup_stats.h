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
    {.name = "memory_file_huge_bytes",
     .help = "A cgroup's cache of files that is in transparent huge pages.",
     .v2 = {"memory.stat", "file_thp"}},
    {.name = "memory_shared_huge_bytes",
     .help = "Shared memory of a cgroup that is in transparent huge pages.",
     .v2 = {"memory.stat", "shmem_thp"}},
    {.name = "memory_page_table_bytes",
     .help = "Page tables of a cgroup.",
     .v2 = {"memory.stat", "pagetables"}},
    {.name = "huge_page_faults_total",
     .help = "Page faults of a cgroup that got a transparent huge page.",
     .v2 = {"memory.stat", "thp_fault_alloc"}},
    {.name = "huge_page_collapses_total",
     .help = "Transparent huge pages that a cgroup's small pages were collapsed into.",
     .v2 = {"memory.stat", "thp_collapse_alloc"}},
});

using CgroupStatValues = std::array<std::optional<double>, kCgroupStats.size()>;

}  // namespace pmuscope

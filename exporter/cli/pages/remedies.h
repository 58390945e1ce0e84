#pragma once

#include <string>

#include "cli/pages/reasons.h"

namespace pmuscope {

// Whole sentences. What the user is to type stands between backquotes.
struct Remedy {
  std::string text;  // empty if there is nothing to do
  std::string risk;

  auto operator<=>(const Remedy&) const = default;
};

struct PagesHost {
  HugePageHost huge;
  uint64_t reserved_pages = 0;  // of hugetlbfs, and their size
  uint64_t reserved_page_bytes = 0;
  double collapse_bytes_per_second = 0;  // at which khugepaged scans
};

// The warning for a process whose runtime is harmed by huge pages.
constexpr const char* kRedisWarning =
    "Redis and Valkey are better off without huge pages: after each fork for a snapshot, every "
    "write "
    "copies a whole one, which costs latency and memory. Leave them off.";

Remedy remedy_for(const PagesHost& host, const ProcessMemory& process, const MemoryArea& area,
                  MemoryKind kind, Reason reason);

}  // namespace pmuscope

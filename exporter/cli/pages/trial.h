#pragma once

#include <string>
#include <vector>

#include "base/host.h"
#include "cli/pages/reasons.h"
#include "cli/results/result.h"
#include "cli/target/target.h"

namespace pmuscope {

struct CollapseTrial {
  StatResult before;
  StatResult after;
  double seconds = 0;  // that collapsing took
  double collapsed_bytes = 0;
  double grown_bytes = 0;
  uint64_t page_tables_before = 0;
  uint64_t page_tables_after = 0;
  std::vector<std::string> notes;
};

// Says what it will do, asks unless `is_agreed`, and then counts, collapses and counts again.
// Throws Error if it refuses, or if the user does.
CollapseTrial try_huge_pages(const Target& target, const HugePageHost& huge, const Host& host,
                             bool is_agreed);

// What the counts show, and no more.
std::string verdict_on(const CollapseTrial& trial);

}  // namespace pmuscope

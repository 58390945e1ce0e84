#pragma once

#include <string>
#include <vector>

#include "base/host.h"
#include "cli/pages/reasons.h"
#include "cli/results/result.h"
#include "cli/target/target.h"

namespace pmuscope {

// The outcome of --try: the counts before and after moving a process to huge pages.
struct CollapseExperiment {
  StatResult before;
  StatResult after;
  double seconds = 0;  // the time that collapsing took
  double collapsed_bytes = 0;
  double grown_bytes = 0;
  uint64_t page_tables_before = 0;
  uint64_t page_tables_after = 0;
  std::vector<std::string> notes;
};

// Says what it will do, asks unless `assume_yes`, and then counts, collapses and counts again.
// Throws Error if it refuses, or if the user does.
CollapseExperiment try_huge_pages(const Target& target, const HugePageHost& huge, const Host& host,
                                  bool assume_yes);

// Says whether the counts show a gain. It claims none that they do not show.
std::string verdict_on(const CollapseExperiment& experiment);

}  // namespace pmuscope

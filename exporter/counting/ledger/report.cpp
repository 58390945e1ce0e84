#include "counting/ledger/report.h"

#include <algorithm>

namespace pmuscope {

Totals growth_between(const Report& before, const Report& after) {
  const Totals& earlier = before.snapshot.node;
  Totals growth = after.snapshot.node;
  const bool missed = after.missed_switches > before.missed_switches;
  for (size_t i = 0; i < growth.events.size(); ++i) {
    if (!growth.events[i]) continue;
    *growth.events[i] -= earlier.events[i].value_or(0);
    if (missed) *growth.events[i] += std::max(0.0, after.unseen[i] - before.unseen[i]);
  }
  // Time that only the thread counts saw leaves a group's coverage as it was.
  const double seen_ns = after.snapshot.node.events[0].value_or(0) - earlier.events[0].value_or(0);
  const double stretch = seen_ns > 0 ? growth.events[0].value_or(0) / seen_ns : 1;
  for (size_t i = 0; i < growth.counted_ns.size(); ++i) {
    growth.counted_ns[i] = (growth.counted_ns[i] - earlier.counted_ns[i]) * stretch;
  }
  return growth;
}

}  // namespace pmuscope

#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "counting/budget/meter.h"

namespace pmuscope {

// Decides, for one CPU, which tracepoints cost too much. They cannot be sampled, since the cost is
// at each hit, so the only remedy is to close them.
class TracepointBudget {
 public:
  static constexpr double kBudgetShare = 0.5;
  static constexpr double kHitSeconds = 300e-9;  // measured by `scripts/bench tracepoint`

  // Takes each one's hits in an interval, and returns those to close, the busiest first.
  std::vector<size_t> judge(std::vector<double> hits, double seconds, double budget) {
    const double limit = kBudgetShare * budget;
    const auto cost = [&] { return kHitSeconds * std::accumulate(hits.begin(), hits.end(), 0.0); };
    if (meter_.add(cost(), seconds, limit) != Meter::Verdict::kStorm) return {};
    std::vector<size_t> closed;
    while (cost() > limit * seconds) {
      const auto busiest = std::ranges::max_element(hits);
      closed.push_back(static_cast<size_t>(busiest - hits.begin()));
      *busiest = 0;
    }
    meter_ = {};  // the debt was theirs
    return closed;
  }

 private:
  Meter meter_;
};

}  // namespace pmuscope

#pragma once

#include <vector>

#include "probe/probe.h"

namespace pmuscope {

// What the kernel spends on calling the hook, which the hook cannot time itself. It is found from
// switches between two threads with and without the hook. Leaves the hook detached.
double measure_call_seconds(Probe& probe);

// Turns the hook's statistics into time.
class HookCost {
 public:
  explicit HookCost(double call_seconds) : call_seconds_(call_seconds) {}

  // The seconds that each CPU has spent on the hook while watching, since the last call.
  std::vector<double> advance(const std::vector<pmu_cpu_stats>& stats);

  double total_seconds() const { return total_seconds_; }

 private:
  double call_seconds_;
  std::vector<pmu_cpu_stats> last_;
  double recent_timed_seconds_ = 0;
  double recent_timed_charges_ = 0;
  double total_seconds_ = 0;
};

}  // namespace pmuscope

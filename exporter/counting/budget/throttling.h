#pragma once

#include <vector>

#include "counting/kernel/kernel.h"
#include "events/plan/plan.h"

namespace pmuscope {

// Gives the shortest period at which the kernel will not throttle a counter. A throttled counter
// stops counting until the next tick.
class Throttling {
 public:
  // The kernel must outlive this object.
  Throttling(const Kernel& kernel, const Plan& plan);

  // `rate` is the counter's recent number of events a second.
  double min_period(Time now, size_t counter, double rate);

 private:
  const Kernel& kernel_;
  Time limit_read_at_{};
  double max_interrupts_ = 0;  // per second; well below the rate at which the kernel throttles
  // By counter. It is 0 for a software counter, which needs no interrupt.
  std::vector<double> peak_rates_;
};

}  // namespace pmuscope

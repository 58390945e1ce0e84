#pragma once

#include <vector>

#include "counting/kernel/kernel.h"
#include "events/plan/plan.h"

namespace pmuscope {

// Keeps periods so long that the kernel does not throttle a counter, which would stop its count.
class Throttling {
 public:
  // The kernel must outlive it.
  Throttling(const Kernel& kernel, const Plan& plan);

  // `rate` is the counter's recent one.
  double least_period(Time now, size_t counter, double rate);

 private:
  double most_interrupts(Time now);

  const Kernel& kernel_;
  Time limit_read_at_{};
  double most_interrupts_ = 0;      // a second, well below where the kernel throttles
  std::vector<double> peak_rates_;  // by counter; 0 for one that needs no interrupt
};

}  // namespace pmuscope

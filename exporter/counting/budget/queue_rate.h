#pragma once

#include <algorithm>
#include <array>

#include "base/duration.h"

namespace pmuscope {

// Chooses how often a timer looks at one CPU's queue.
class QueueRate {
 public:
  static constexpr double kBudgetShare = 0.1;

  // Takes whether a look has found waiters since the last call, and how many looks a second the
  // budget pays for.
  double hertz(Time now, bool found_waiters, double affordable) {
    if (found_waiters) busy_until_ = now + kBusyFor;
    const double wanted = now < busy_until_ ? kRates.front() : kQuietHertz;
    // A rate is kept through small changes of the cost, since each change restarts the timer.
    if (hertz_ <= wanted && hertz_ <= affordable * 1.2 &&
        hertz_ >= fastest_within(std::min(wanted, affordable / 1.2))) {
      return hertz_;
    }
    return hertz_ = fastest_within(std::min(wanted, affordable));
  }

 private:
  // Primes, so that they do not keep step with the kernel's tick, a quota's period or a program's.
  static constexpr std::array<double, 8> kRates = {97, 71, 53, 37, 23, 13, 7, 3};
  static constexpr double kQuietHertz = 7;
  static constexpr Duration kBusyFor = std::chrono::seconds(3);

  static double fastest_within(double most) {
    for (const double rate : kRates) {
      if (rate <= most) return rate;
    }
    return kRates.back();
  }

  Time busy_until_{};
  double hertz_ = 0;
};

}  // namespace pmuscope

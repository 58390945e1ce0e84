#pragma once

#include "counting/budget/meter.h"
#include "counting/budget/storm_backoff.h"

namespace pmuscope {

// What counting cost one CPU in an interval, in seconds.
struct CpuCosts {
  double switches = 0;     // their number, seen by the hook or not
  double switch_hook = 0;  // with its calls
  double sampling = 0;     // overflows and ticks
  double rest = 0;         // the other hooks, and this CPU's part of the exporter
};

// Decides whether one CPU can afford to read its counters at each switch, and how much it may
// spend on sampling if not.
class Governor {
 public:
  // Parts of the budget. What kShare leaves pays for the moments before a storm is noticed.
  static constexpr double kShare = 0.8;
  static constexpr double kLeastSamplingShare = 0.15;
  static constexpr double kMostSamplingShare = 0.5;
  // A hook whose calls take more leaves no room for the least sampling, and is detached.
  static constexpr double kHookShare = kShare - kLeastSamplingShare;

  // The budget is a share of the CPU: 0.01 is 1%.
  explicit Governor(double budget) : budget_(budget) {}

  // Takes an interval that ends now.
  void observe(Time now, double seconds, const CpuCosts& costs);

  bool affords_exact() const { return exact_; }
  double sampling_limit() const { return budget_ * sampling_share_; }  // a share of the CPU

 private:
  double budget_;
  bool exact_ = true;
  double exact_switch_seconds_ = 0;  // the cost of one switch when the CPU was last exact
  double rest_share_ = 0;
  double sampling_share_ = kLeastSamplingShare;
  Meter meter_;
  StormBackoff backoff_{std::chrono::seconds(1)};
};

}  // namespace pmuscope

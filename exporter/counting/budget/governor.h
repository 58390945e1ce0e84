#pragma once

#include "counting/budget/shares.h"
#include "counting/budget/storm_detector.h"

namespace pmuscope {

// What counting cost one CPU in an interval. The costs are in seconds.
struct CpuCosts {
  double switches = 0;     // the number of context switches, whether the hook saw them or not
  double switch_hook = 0;  // including the kernel's calls of it
  double sampling = 0;     // overflows and ticks
  double rest = 0;         // everything else, including this CPU's part of the exporter's time
};

// Decides whether one CPU can afford to read its counters at each context switch, and how much it
// may spend on sampling if it cannot.
class Governor {
 public:
  // The budget is a fraction of the CPU: 0.01 is 1%.
  explicit Governor(double budget) : budget_(budget) {}

  // Takes an interval that ends now.
  void observe(Time now, double seconds, const CpuCosts& costs);

  bool affords_exact() const { return exact_; }
  double sampling_limit() const { return budget_ * sampling_share_; }  // a fraction of the CPU

 private:
  double budget_;
  bool exact_ = true;
  double exact_switch_seconds_ = 0;  // the cost of one switch when the CPU was last exact
  double rest_share_ = 0;            // a moving average of CpuCosts::rest
  double sampling_share_ = share::kMinSampling;
  StormDetector detector_;
  StormBackoff backoff_{std::chrono::seconds(1)};
};

}  // namespace pmuscope

#pragma once

#include <random>
#include <vector>

#include "base/duration.h"

namespace pmuscope {

// Decides from the hook's cost whether every switch is counted, or only those in short windows.
class Governor {
 public:
  // How often to observe while exact.
  static constexpr Duration kTick = std::chrono::milliseconds(250);

  // The budget is a share of each CPU: 0.01 is 1%.
  Governor(double budget, uint32_t seed) : budget_(budget), random_(seed) {}

  // Takes what the hook cost each CPU, in seconds, in a tick or a window that ends now.
  void observe(Time now, Duration watched, const std::vector<double>& costs);

  bool exact() const { return exact_; }

  // While not exact: how long to watch, and then how long to wait.
  double watched_share() const;
  Duration window() const;
  Duration draw_gap();

 private:
  void observe_tick(Time now, double seconds, const std::vector<double>& costs);
  void observe_window(Time now, double seconds, const std::vector<double>& costs);

  double budget_;
  std::minstd_rand random_;
  bool exact_ = true;

  // While exact.
  std::vector<double> debt_seconds_;  // spent above the budget and not yet saved again
  bool was_over_ = false;
  Time exact_since_{};

  // While not exact. The sums fade, so they describe the last few windows.
  std::vector<double> recent_cost_seconds_;
  double recent_watched_seconds_ = 0;
  double recent_windows_ = 0;
  double load_ = 0;  // the hook's share of the busiest CPU while it watches
  Time last_window_{};
  Time last_busy_{};
  Duration calm_needed_{};
};

}  // namespace pmuscope

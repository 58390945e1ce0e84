#include "ledger/governor.h"

#include <algorithm>
#include <cmath>

namespace pmuscope {
namespace {

using std::chrono::seconds;

constexpr double kBurstSeconds = 1;  // the budget of this long may be spent at once
constexpr double kFadeSeconds = 0.3;

// Windows get this part of the budget; opening and closing them takes the rest.
constexpr double kWindowBudget = 0.6;
constexpr double kMostWatchedShare = 0.6;
constexpr double kPeriodSeconds = 0.1;
constexpr double kLeastWindowSeconds = 0.001;
constexpr double kMostRepaymentSeconds = 0.5;  // for a window that a stopped exporter left open

// Exact counting returns once the load has been under this part of the budget for a while. That
// while doubles each time a storm follows soon after.
constexpr double kCalmBudget = 0.75;
constexpr Duration kLeastCalm = seconds(1);
constexpr Duration kMostCalm = seconds(32);
constexpr Duration kSoonAfter = seconds(10);

}  // namespace

void Governor::observe(Time now, Duration watched, const std::vector<double>& costs) {
  if (watched <= Duration::zero() || costs.empty()) return;
  if (exact_) {
    observe_tick(now, to_seconds(watched), costs);
  } else {
    observe_window(now, to_seconds(watched), costs);
  }
}

// One burst is let through, as it is over before anything could be saved. A second tick over the
// budget is a storm if it follows at once, or before the first is paid off.
void Governor::observe_tick(Time now, double watched_seconds, const std::vector<double>& costs) {
  const double allowed = budget_ * watched_seconds;
  bool over = false;
  bool in_debt = false;
  debt_seconds_.resize(costs.size());
  for (size_t cpu = 0; cpu < costs.size(); ++cpu) {
    over = over || costs[cpu] > allowed;
    in_debt = in_debt || (costs[cpu] > allowed && debt_seconds_[cpu] > budget_ * kBurstSeconds);
    debt_seconds_[cpu] = std::max(0.0, debt_seconds_[cpu] + costs[cpu] - allowed);
  }
  const bool storm = (over && was_over_) || in_debt;
  was_over_ = over && !storm;
  if (!storm) return;

  exact_ = false;
  debt_seconds_.clear();
  calm_needed_ = now - exact_since_ < kSoonAfter
                     ? std::clamp(2 * calm_needed_, kLeastCalm, kMostCalm)
                     : kLeastCalm;
  load_ = *std::max_element(costs.begin(), costs.end()) / watched_seconds;
  recent_cost_seconds_.clear();
  recent_watched_seconds_ = recent_windows_ = 0;
  last_window_ = last_busy_ = now;
}

void Governor::observe_window(Time now, double watched_seconds, const std::vector<double>& costs) {
  const double fade = std::exp(-to_seconds(now - last_window_) / kFadeSeconds);
  last_window_ = now;
  recent_windows_ = recent_windows_ * fade + 1;
  recent_watched_seconds_ = recent_watched_seconds_ * fade + watched_seconds;
  recent_cost_seconds_.resize(costs.size());
  load_ = 0;
  for (size_t cpu = 0; cpu < costs.size(); ++cpu) {
    recent_cost_seconds_[cpu] = recent_cost_seconds_[cpu] * fade + costs[cpu];
    load_ = std::max(load_, recent_cost_seconds_[cpu] / recent_watched_seconds_);
  }
  if (load_ > budget_ * kCalmBudget) last_busy_ = now;
  if (now - last_busy_ >= calm_needed_) {
    exact_ = true;
    exact_since_ = now;
  }
}

double Governor::watched_share() const {
  const double affordable = kWindowBudget * budget_;
  return load_ * kMostWatchedShare <= affordable ? kMostWatchedShare : affordable / load_;
}

Duration Governor::window() const {
  return from_seconds(std::max(kLeastWindowSeconds, watched_share() * kPeriodSeconds));
}

Duration Governor::draw_gap() {
  // On a busy host windows close late, and the gaps must pay for their real length.
  const double real_window = recent_windows_ > 0 ? recent_watched_seconds_ / recent_windows_ : 0;
  const double gaps_per_window = 1 / watched_share() - 1;
  const double mean = std::max(to_seconds(window()) * gaps_per_window,
                               std::min(real_window * gaps_per_window, kMostRepaymentSeconds));
  // Random, so that the windows cannot keep step with periodic work.
  return from_seconds(mean * std::uniform_real_distribution(0.25, 1.75)(random_));
}

}  // namespace pmuscope

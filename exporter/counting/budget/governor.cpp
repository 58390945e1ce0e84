#include "counting/budget/governor.h"

namespace pmuscope {

void Governor::observe(Time now, double seconds, const CpuCosts& costs) {
  // Context switches get what the rest leaves. The rest is capped and averaged, so that the cost of
  // a scrape is spread over a few intervals.
  constexpr double kAverageSeconds = 2;
  constexpr double kMaxRestShare = 4;
  const double budget_seconds = budget_ * seconds;
  rest_share_ += (std::min(costs.rest / budget_seconds, kMaxRestShare) - rest_share_) *
                 std::min(1.0, seconds / kAverageSeconds);
  const double available = std::max(share::kCounting - rest_share_, share::kMinSwitches);

  // Sampling gets what the switch hook leaves. It spends only a part of that, or the excess that
  // ended exact counting would never be made up for.
  constexpr double kSampledPart = 0.7;
  sampling_share_ = std::clamp(kSampledPart * (available - costs.switch_hook / budget_seconds),
                               share::kMinSampling, share::kMaxSampling);

  // Hold the total against counting's share. The rest counts only as far as it was given room.
  const double spent = (costs.switch_hook + costs.sampling) / budget_seconds;
  const StormDetector::Verdict verdict =
      detector_.observe(1 + (spent - available) / share::kCounting, seconds);

  // Leave exact mode if the switch hook caused an excess. An excess from sampling, as while the
  // hook is detached, says nothing about what a switch costs.
  if (exact_) {
    if (verdict == StormDetector::Verdict::kWithin || costs.switch_hook <= costs.sampling) return;
    exact_ = false;
    exact_switch_seconds_ = costs.switch_hook / std::max(1.0, costs.switches);
    backoff_.storm_begins(now);
    return;
  }

  // Return to exact mode when it would have been affordable for a while.
  const double exact_usage = costs.switches * exact_switch_seconds_ / (available * budget_seconds);
  if (backoff_.is_over(now, exact_usage) && !detector_.is_overdrawn()) {
    exact_ = true;
    backoff_.resume(now);
  }
}

}  // namespace pmuscope

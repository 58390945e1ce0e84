#include "counting/budget/governor.h"

namespace pmuscope {

void Governor::observe(Time now, double seconds, const CpuCosts& costs) {
  // Work that cannot be skipped comes first, but never takes all. A scrape's is spread out.
  constexpr double kRestSeconds = 2;
  const double whole = budget_ * seconds;
  rest_share_ +=
      (std::min(costs.rest / whole, 4.0) - rest_share_) * std::min(1.0, seconds / kRestSeconds);
  const double share = std::max(kShare - rest_share_, 2 * kLeastSamplingShare);
  // On a CPU that is not exact the hook returns at once; the next interval tells what that costs.
  // Sampling leaves a part of the room unspent, or a debt would never be paid.
  constexpr double kSampledPart = 0.7;
  sampling_share_ = std::clamp(kSampledPart * (share - costs.switch_hook / whole),
                               kLeastSamplingShare, kMostSamplingShare);

  const double cost = costs.switch_hook + costs.sampling + (kShare - share) * whole;
  const Meter::Verdict verdict = meter_.add(cost, seconds, kShare * budget_);
  if (exact_) {
    // Sampling alone, as while the hook is detached, says nothing of what a switch would cost.
    if (verdict == Meter::Verdict::kWithin || costs.switch_hook <= costs.sampling) return;
    exact_ = false;
    exact_switch_seconds_ = costs.switch_hook / std::max(1.0, costs.switches);
    backoff_.storm_begins(now);
    return;
  }

  constexpr double kCalmShare = 0.75;
  if (costs.switches * exact_switch_seconds_ > kCalmShare * share * whole) {
    backoff_.storm_goes_on(now);
  }
  if (backoff_.is_over(now) && !meter_.in_debt()) {
    exact_ = true;
    backoff_.resume(now);
  }
}

}  // namespace pmuscope

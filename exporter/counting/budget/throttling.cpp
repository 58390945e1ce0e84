#include "counting/budget/throttling.h"

#include <linux/perf_event.h>

#include <algorithm>

namespace pmuscope {
namespace {

// The rate that a counter may reach without warning. Only misses and walks are known to be far
// rarer than cycles.
double expected_peak(const Plan& plan, size_t counter) {
  if (plan.counters[counter].encodings.front().type == PERF_TYPE_SOFTWARE) return 0;
  const auto counts_misses = [counter](const PlannedEvent& event) {
    const auto has = [&event](const char* word) {
      return event.stem.find(word) != std::string::npos;
    };
    return std::ranges::count(event.counters, counter) > 0 && (has("misses") || has("walks")) &&
           !has("cycles") && !has("active") && !has("pending");
  };
  constexpr double kPeakMisses = 4e7;
  constexpr double kPeakOtherEvents = 1e10;
  return std::ranges::any_of(plan.events, counts_misses) ? kPeakMisses : kPeakOtherEvents;
}

}  // namespace

Throttling::Throttling(const Kernel& kernel, const Plan& plan) : kernel_(kernel) {
  for (size_t i = 0; i < plan.counters.size(); ++i) peak_rates_.push_back(expected_peak(plan, i));
}

double Throttling::min_period(Time now, size_t counter, double rate) {
  const double peak = peak_rates_[counter];
  if (peak == 0) return 1;
  // The kernel lowers its limit when interrupts are slow, so the limit is read again each second.
  if (now - limit_read_at_ >= std::chrono::seconds(1)) {
    limit_read_at_ = now;
    max_interrupts_ = std::clamp(kernel_.max_sample_rate() / 2.0, 100.0, 50'000.0);
  }
  return std::max(peak, rate) / max_interrupts_;
}

}  // namespace pmuscope

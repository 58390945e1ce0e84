#include "counting/budget/counting_states.h"

#include <algorithm>

#include "counting/kernel/hooks.h"

namespace pmuscope {
namespace {

// A call is measured with warm caches. On a CPU that idles between switches it costs about twice
// that.
constexpr double kColdCallFactor = 2;

// The optional hooks other than the switch hook.
constexpr std::span<const Hook> kOtherHooks = kOptionalHooks.subspan(PMU_HOOK_SWITCH + 1);

CpuCosts costs_of(const CpuLoad& load) {
  CpuCosts costs{.switches = load.switches,
                 .switch_hook = load.spent[PMU_HOOK_SWITCH],
                 .rest = load.exporter_seconds + load.tracepoint_seconds};
  for (const Hook& hook : kHooks) {
    if (hook.id == PMU_HOOK_SWITCH) continue;
    (hook.samples_counters ? costs.sampling : costs.rest) += load.spent[hook.id];
  }
  return costs;
}

}  // namespace

CountingStates::CountingStates(double budget, size_t cpus, const SecondsByHook& call_seconds)
    : budget_(budget), call_seconds_(call_seconds), governors_(cpus, Governor(budget)) {}

void CountingStates::allow_detaching(Time now, pmu_hook hook, bool end_is_seen) {
  // If only attaching the hook can show that a storm is over, wait longer before each try.
  limiters_.try_emplace(hook, now, std::chrono::seconds(end_is_seen ? 1 : 8));
}

double CountingStates::other_sources(const CpuLoad& load, double seconds) const {
  // If even its slowest rate costs the timer more than its share, stopping others would not help.
  double sum = std::min(load.spent[PMU_HOOK_QUEUE], share::kQueueTimer * budget_ * seconds) +
               load.request_seconds + load.tracepoint_seconds;
  for (const Hook& hook : kOtherHooks) sum += load.spent[hook.id];
  return sum;
}

// The costliest source gets only what the others leave. So an excess of the sum stops that source,
// and a cheap one is not stopped for its neighbour's storm.
double CountingStates::limit_of_other_source(const CpuLoad& load, double seconds,
                                             double own) const {
  // Without counters, nothing has to be kept for context switches.
  const CpuCosts costs = costs_of(load);
  const bool reads_counters = costs.switch_hook + costs.sampling > 0;
  const double limit =
      (reads_counters ? share::kOtherSources : share::kCounting) * budget_ * seconds;
  const bool is_costliest = own > 0 && own >= load.tracepoint_seconds &&
                            std::ranges::all_of(kOtherHooks, [&](const Hook& hook) {
                              return own >= load.spent[hook.id];
                            });
  if (!is_costliest) return limit;
  // If the others leave less than this, one of them is in a storm too and will be stopped next.
  const double min_limit = (share::kOtherSources - share::kQueueTimer - share::kRequests) /
                           (kOtherHooks.size() + 1) * budget_ * seconds;
  return std::max(min_limit, limit - (other_sources(load, seconds) - own));
}

// What detaching a hook saves on one CPU, divided by what the hook may cost.
double CountingStates::usage(pmu_hook hook, const CpuLoad& load, double seconds) const {
  const double budget_seconds = budget_ * seconds;
  if (hook == PMU_HOOK_SWITCH) {
    // Other sources that are over their share are about to be stopped, and do not count.
    const double others = other_sources(load, seconds) / budget_seconds;
    const double limit = share::kSwitchHookCalls - (others <= share::kOtherSources ? others : 0);
    // Sampling already saves all of the switch hook's cost but its calls.
    return load.switches * call_seconds_[hook] * kColdCallFactor / (limit * budget_seconds);
  }
  // A switch between processes calls the TLB hook, so switches show what that hook would cost.
  if (kHooks[hook].fires_at_switches && is_detached(hook)) {
    return load.switches * call_seconds_[hook] / (share::kOtherSources * budget_seconds);
  }
  return load.spent[hook] / limit_of_other_source(load, seconds, load.spent[hook]);
}

void CountingStates::observe(Time now, double seconds, const std::vector<CpuLoad>& loads) {
  for (size_t i = 0; i < governors_.size(); ++i) {
    governors_[i].observe(now, seconds, costs_of(loads[i]));
  }
  for (auto& [hook, limiter] : limiters_) {
    double busiest = 0;
    for (const CpuLoad& load : loads) busiest = std::max(busiest, usage(hook, load, seconds));
    limiter.observe(now, seconds, busiest);
  }
}

bool CountingStates::is_detached(pmu_hook hook) const {
  const auto limiter = limiters_.find(hook);
  return limiter != limiters_.end() && !limiter->second.attached();
}

CpuState CountingStates::state(size_t cpu) const {
  if (is_detached(PMU_HOOK_SWITCH)) return CpuState::kDetached;
  return governors_[cpu].affords_exact() ? CpuState::kExact : CpuState::kSampled;
}

}  // namespace pmuscope

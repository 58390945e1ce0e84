#include "counting/budget/counting_states.h"

#include <algorithm>

namespace pmuscope {
namespace {

// A call is measured with warm caches. On a CPU that idles between switches it costs about twice
// that.
constexpr double kColdCallFactor = 2;

CpuCosts costs_of(const CpuLoad& load) {
  const SecondsByHook& spent = load.spent;
  return {.switches = load.switches,
          .switch_hook = spent[PMU_HOOK_SWITCH],
          .sampling = spent[PMU_HOOK_OVERFLOW] + spent[PMU_HOOK_TICK],
          .rest = spent[PMU_HOOK_SHOOTDOWN] + spent[PMU_HOOK_RENAME] + spent[PMU_HOOK_MOVE] +
                  spent[PMU_HOOK_LIFE] + spent[PMU_HOOK_QUEUE] + load.exporter_seconds};
}

}  // namespace

CountingStates::CountingStates(double budget, size_t cpus, const SecondsByHook& call_seconds)
    : budget_(budget), call_seconds_(call_seconds), governors_(cpus, Governor(budget)) {}

void CountingStates::allow_detaching(Time now, pmu_hook hook, bool end_is_seen) {
  // Where only the hook itself can tell that a storm is over, it is tried seldom.
  gates_.try_emplace(hook, now, Governor::kHookShare * budget_,
                     std::chrono::seconds(end_is_seen ? 1 : 8));
}

SecondsByHook CountingStates::saved_by_detaching(const CpuLoad& load) const {
  SecondsByHook saved = load.spent;
  // Sampling already saves all of the switch hook but its shortest path.
  saved[PMU_HOOK_SWITCH] = load.switches * call_seconds_[PMU_HOOK_SWITCH] * kColdCallFactor;
  // A switch may call the TLB hook too.
  if (is_detached(PMU_HOOK_SHOOTDOWN)) {
    saved[PMU_HOOK_SHOOTDOWN] = load.switches * call_seconds_[PMU_HOOK_SHOOTDOWN];
  }
  return saved;
}

void CountingStates::observe(Time now, double seconds, const std::vector<CpuLoad>& loads) {
  SecondsByHook busiest{};
  for (size_t i = 0; i < governors_.size(); ++i) {
    governors_[i].observe(now, seconds, costs_of(loads[i]));
    std::ranges::transform(busiest, saved_by_detaching(loads[i]), busiest.begin(),
                           std::ranges::max);
  }
  for (auto& [hook, gate] : gates_) gate.observe(now, seconds, busiest.at(hook));
}

bool CountingStates::is_detached(pmu_hook hook) const {
  const auto gate = gates_.find(hook);
  return gate != gates_.end() && !gate->second.attached();
}

CpuState CountingStates::state(size_t cpu) const {
  if (is_detached(PMU_HOOK_SWITCH)) return CpuState::kDetached;
  return governors_[cpu].affords_exact() ? CpuState::kExact : CpuState::kSampled;
}

}  // namespace pmuscope

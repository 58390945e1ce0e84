#pragma once

#include "counting/budget/counting_states.h"
#include "counting/kernel/call_cost.h"

namespace pmuscope {

// Turns the programs' statistics into time.
class HookCost {
 public:
  // An overflow of a hardware counter and a timer also pay for an interrupt.
  HookCost(const CallCosts& calls, double interrupt_seconds, bool overflows_interrupt) {
    call_seconds_.fill(calls.other_seconds);
    call_seconds_[PMU_HOOK_SWITCH] = calls.switch_seconds;
    call_seconds_[PMU_HOOK_TICK] += interrupt_seconds;
    call_seconds_[PMU_HOOK_QUEUE] += interrupt_seconds;
    if (overflows_interrupt) call_seconds_[PMU_HOOK_OVERFLOW] += interrupt_seconds;
  }

  double call_seconds(pmu_hook hook) const { return call_seconds_.at(hook); }
  const SecondsByHook& call_seconds() const { return call_seconds_; }

  // What each kind of program cost a CPU between two readings of its statistics.
  SecondsByHook between(const pmu_cpu_stats& before, const pmu_cpu_stats& after) const {
    SecondsByHook seconds{};
    for (size_t i = 0; i < seconds.size(); ++i) {
      seconds[i] =
          static_cast<double>(after.hooks[i].calls - before.hooks[i].calls) * call_seconds_[i] +
          static_cast<double>(after.hooks[i].ns - before.hooks[i].ns) * 1e-9;
    }
    return seconds;
  }

 private:
  SecondsByHook call_seconds_{};
};

}  // namespace pmuscope

#pragma once

#include "counting/budget/counting_states.h"
#include "counting/kernel/call_cost.h"
#include "counting/kernel/hooks.h"

namespace pmuscope {

// Turns the BPF programs' statistics into CPU time. A program can time its own work, but not the
// kernel's call of it or the interrupt, so those costs are measured at the start and added here.
class HookCost {
 public:
  // An overflow of a hardware counter and a timer also pay for an interrupt.
  HookCost(const CallCosts& calls, double interrupt_seconds, bool overflows_interrupt) {
    for (const Hook& hook : kHooks) {
      double& seconds = call_seconds_[hook.id];
      seconds =
          hook.trigger == Hook::kSwitchTracepoint ? calls.switch_seconds : calls.other_seconds;
      if (hook.trigger == Hook::kTimer ||
          (hook.trigger == Hook::kCounterOverflow && overflows_interrupt))
        seconds += interrupt_seconds;
    }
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

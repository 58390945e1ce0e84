#pragma once

#include <optional>
#include <vector>

#include "counting/budget/hook_cost.h"
#include "counting/kernel/cpu_set.h"

namespace pmuscope {

// Chooses how often the timer samples one CPU's run queue.
class QueueRate {
 public:
  // Takes whether a sample has found waiters since the last call, and how many samples a second
  // the budget pays for.
  double hertz(Time now, bool found_waiters, double affordable);

 private:
  Time busy_until_{};
  double hertz_ = 0;
};

// Keeps each CPU's run-queue timer as fast as its waiters need and the budget allows.
class QueueTimers {
 public:
  // The arguments must outlive the timers.
  QueueTimers(const Environment& environment, std::optional<double> budget, const HookCost& cost,
              const BpfPrograms& bpf, const CpuSet& cpus);

  void adjust(Time now);

 private:
  struct Timer {
    QueueRate rate;
    double hertz = 0;
    uint64_t openings = 0;
    pmu_hook_stats calls{};  // at the last adjustment
    uint64_t samples_with_waiters = 0;
    double sample_seconds = 0;  // a moving average of the time inside the program
  };

  Kernel& kernel_;
  std::optional<double> budget_;
  const HookCost& cost_;
  const BpfPrograms& bpf_;
  const CpuSet& cpus_;
  std::vector<Timer> timers_;  // in the order of cpus_.cpus()
};

}  // namespace pmuscope

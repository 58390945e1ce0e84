#include "counting/budget/queue_timers.h"

#include <cmath>
#include <utility>

namespace pmuscope {

QueueTimers::QueueTimers(const Environment& environment, std::optional<double> budget,
                         const HookCost& cost, const Probe& probe, const CpuSet& cpus)
    : kernel_(environment.kernel),
      budget_(budget),
      cost_(cost),
      probe_(probe),
      cpus_(cpus),
      timers_(cpus.cpus().size()) {
  adjust(environment.clocks.now());
}

void QueueTimers::adjust(Time now) {
  if (!probe_.has_queue_timer()) return;
  const std::vector<Probe::CpuStats> stats = probe_.stats();
  for (size_t i = 0; i < timers_.size(); ++i) {
    const CpuSet::Cpu& cpu = cpus_.cpus()[i];
    const pmu_cpu_stats& totals = stats[cpu.number].totals;
    Timer& timer = timers_[i];

    // A look costs more where the queue is long.
    const pmu_hook_stats& looks = totals.hooks[PMU_HOOK_QUEUE];
    const pmu_hook_stats before = std::exchange(timer.looks, looks);
    if (looks.calls > before.calls) {
      const double each = 1e-9 * static_cast<double>(looks.ns - before.ns) /
                          static_cast<double>(looks.calls - before.calls);
      timer.look_seconds += (each - timer.look_seconds) / 4;
    }
    const double look_seconds = cost_.call_seconds(PMU_HOOK_QUEUE) + timer.look_seconds;
    const double affordable =
        budget_ ? QueueRate::kBudgetShare * *budget_ / look_seconds : INFINITY;

    const bool found_waiters = std::exchange(timer.looks_with_waiters, totals.looks_with_waiters) !=
                               totals.looks_with_waiters;
    const double hertz = timer.rate.hertz(now, found_waiters, affordable);
    const bool is_new = cpu.reopened_since(timer.openings);
    if (std::exchange(timer.hertz, hertz) != hertz || is_new) {
      kernel_.set_period(cpu.queue_timer, static_cast<uint64_t>(1e9 / hertz));
    }
  }
}

}  // namespace pmuscope

#include "counting/budget/queue_timers.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "counting/budget/shares.h"

namespace pmuscope {
namespace {

// Primes, so that they do not keep step with the kernel's tick, a quota's period or a program.
constexpr std::array<double, 8> kQueueRates = {97, 71, 53, 37, 23, 13, 7, 3};

double fastest_rate_within(double limit) {
  return *std::find_if(kQueueRates.begin(), kQueueRates.end() - 1,
                       [limit](double rate) { return rate <= limit; });
}

}  // namespace

double QueueRate::hertz(Time now, bool found_waiters, double affordable) {
  // A CPU without waiters is sampled just often enough to notice some.
  constexpr double kQuietHertz = 7;
  constexpr Duration kBusyFor = std::chrono::seconds(3);
  if (found_waiters) busy_until_ = now + kBusyFor;
  const double wanted = now < busy_until_ ? kQueueRates.front() : kQuietHertz;

  // The rate is kept through small changes of the cost, since each change restarts the timer.
  constexpr double kSlack = 1.2;
  if (hertz_ <= wanted && hertz_ <= affordable * kSlack &&
      hertz_ >= fastest_rate_within(std::min(wanted, affordable / kSlack))) {
    return hertz_;
  }
  return hertz_ = fastest_rate_within(std::min(wanted, affordable));
}

QueueTimers::QueueTimers(const Environment& environment, std::optional<double> budget,
                         const HookCost& cost, const BpfPrograms& bpf, const CpuSet& cpus)
    : kernel_(environment.kernel),
      budget_(budget),
      cost_(cost),
      bpf_(bpf),
      cpus_(cpus),
      timers_(cpus.cpus().size()) {
  adjust(environment.clocks.now());
}

void QueueTimers::adjust(Time now) {
  if (!bpf_.has_queue_timer()) return;
  const std::vector<BpfPrograms::CpuStats> stats = bpf_.stats();
  for (size_t i = 0; i < timers_.size(); ++i) {
    const CpuSet::Cpu& cpu = cpus_.cpus()[i];
    const pmu_cpu_stats& totals = stats[cpu.number].totals;
    Timer& timer = timers_[i];

    // Track the cost of a sample, which grows with the length of the queue.
    const pmu_hook_stats& calls = totals.hooks[PMU_HOOK_QUEUE];
    const pmu_hook_stats before = std::exchange(timer.calls, calls);
    if (calls.calls > before.calls) {
      const double each = 1e-9 * static_cast<double>(calls.ns - before.ns) /
                          static_cast<double>(calls.calls - before.calls);
      timer.sample_seconds += (each - timer.sample_seconds) / 4;
    }
    const double sample_seconds = cost_.call_seconds(PMU_HOOK_QUEUE) + timer.sample_seconds;
    const double affordable = budget_ ? share::kQueueTimer * *budget_ / sample_seconds : INFINITY;

    // Choose the rate. The timer of a CPU that was reopened has no period yet.
    const bool found_waiters =
        std::exchange(timer.samples_with_waiters, totals.samples_with_waiters) !=
        totals.samples_with_waiters;
    const double hertz = timer.rate.hertz(now, found_waiters, affordable);
    const bool is_new = cpu.reopened_since(timer.openings);
    if (std::exchange(timer.hertz, hertz) != hertz || is_new) {
      kernel_.set_period(cpu.queue_timer, static_cast<uint64_t>(1e9 / hertz));
    }
  }
}

}  // namespace pmuscope

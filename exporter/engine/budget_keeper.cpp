#include "engine/budget_keeper.h"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>

#include "base/log.h"

namespace pmuscope {
namespace {

constexpr std::array<std::string_view, PMU_OPTIONAL_HOOKS> kHookNames = {"switches", "TLB flushes",
                                                                         "renames", "cgroup moves"};

// A call is measured with warm caches. On a CPU that idles between switches it costs about twice
// that.
constexpr double kColdCallFactor = 2;

double own_cpu_seconds() {
  timespec time{};
  ::clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

}  // namespace

BudgetKeeper::BudgetKeeper(const EngineOptions& options, const Plan& plan, const Columns& columns,
                           const HookCost& cost, Probe& probe, CpuSet& cpus)
    : budget_(options.budget.value_or(1)),
      cost_(cost),
      probe_(probe),
      cpu_set_(cpus),
      rates_(plan, columns, options.paths, cost, cpus.cpus().size()),
      own_seconds_(own_cpu_seconds()) {
  const std::vector<Probe::CpuStats> stats = probe.stats();
  for (const CpuSet::Cpu& cpu : cpus.cpus()) {
    cpus_.push_back({Governor(budget_), stats[cpu.number].totals, probe.switches(cpu.number)});
  }
  adjust_periods(observed_at_);
  for (const pmu_hook hook :
       {PMU_HOOK_SWITCH, PMU_HOOK_SHOOTDOWN, PMU_HOOK_RENAME, PMU_HOOK_MOVE}) {
    if (!probe.has_hook(hook) || (hook == PMU_HOOK_SWITCH && !probe.may_detach())) continue;
    // The scheduler's count shows when a storm of switches ends. Of the others, only the hook can.
    const bool sees_the_end = hook == PMU_HOOK_SWITCH && cpus_.front().last_switches != 0;
    gates_.try_emplace(hook, observed_at_, Governor::kHookShare * budget_,
                       std::chrono::seconds(sees_the_end ? 1 : 8));
  }
}

void BudgetKeeper::observe(Time now) {
  const double seconds = to_seconds(now - std::exchange(observed_at_, now));
  const double own_before = std::exchange(own_seconds_, own_cpu_seconds());
  const double own_part =
      (own_seconds_ - own_before) / static_cast<double>(std::max<size_t>(1, cpu_set_.online()));
  const bool counts_switches =
      probe_.has_hook(PMU_HOOK_SWITCH) || probe_.has_hook(PMU_HOOK_SHOOTDOWN);
  const std::vector<Probe::CpuStats> stats = probe_.stats();

  HookCost::ByHook busiest{};
  for (size_t i = 0; i < cpus_.size(); ++i) {
    Cpu& cpu = cpus_[i];
    const int number = cpu_set_.cpus()[i].number;
    const pmu_cpu_stats& totals = stats[number].totals;
    HookCost::ByHook spent = cost_.between(cpu.last, totals);
    const uint32_t switches = counts_switches ? probe_.switches(number) : 0;
    const uint32_t before = std::exchange(cpu.last_switches, switches);
    const uint64_t calls =
        totals.hooks[PMU_HOOK_SWITCH].calls - cpu.last.hooks[PMU_HOOK_SWITCH].calls;
    cpu.last = totals;

    const CpuCosts costs{
        .switches = static_cast<double>(before == 0 ? calls : uint32_t{switches - before}),
        .switch_hook = spent[PMU_HOOK_SWITCH],
        .sampling = spent[PMU_HOOK_OVERFLOW] + spent[PMU_HOOK_TICK],
        .rest = spent[PMU_HOOK_SHOOTDOWN] + spent[PMU_HOOK_RENAME] + spent[PMU_HOOK_MOVE] +
                spent[PMU_HOOK_LIFE] + own_part};
    cpu.governor.observe(now, seconds, costs);

    // Detaching saves only the switch hook's shortest path. A switch may call the TLB hook too.
    spent[PMU_HOOK_SWITCH] = costs.switches * cost_.call_seconds(PMU_HOOK_SWITCH) * kColdCallFactor;
    if (!probe_.is_attached(PMU_HOOK_SHOOTDOWN)) {
      spent[PMU_HOOK_SHOOTDOWN] = costs.switches * cost_.call_seconds(PMU_HOOK_SHOOTDOWN);
    }
    std::ranges::transform(busiest, spent, busiest.begin(), std::ranges::max);
  }
  for (auto& [hook, gate] : gates_) gate.observe(now, seconds, busiest.at(hook));
  apply_gates();
  note_exactness(now);
}

void BudgetKeeper::apply_gates() {
  bool hooked = true;
  for (const auto& [hook, gate] : gates_) {
    if (gate.attached() != probe_.is_attached(hook)) {
      log::debug(fmt::format("{} the hook on {}", gate.attached() ? "attaching" : "detaching",
                             kHookNames.at(hook)));
    }
    if (hook == PMU_HOOK_SWITCH) {
      hooked = gate.attached();
    } else {
      probe_.set_attached(hook, gate.attached());
    }
  }
  if (!probe_.has_hook(PMU_HOOK_SWITCH)) return;
  if (hooked) cpu_set_.set_hook_attached(true);
  for (size_t i = 0; i < cpus_.size(); ++i) {
    const pmu_mode mode = hooked && cpus_[i].governor.affords_exact() ? PMU_EXACT : PMU_SAMPLED;
    if (mode == cpu_set_.cpus()[i].mode) continue;
    cpu_set_.set_mode(i, mode);
    log::debug(fmt::format("CPU {} is {}", cpu_set_.cpus()[i].number,
                           mode == PMU_EXACT ? "exact" : "sampled"));
  }
  adjust_periods(Clock::now());
  if (!hooked) cpu_set_.set_hook_attached(false);
}

void BudgetKeeper::adjust_periods(Time now) {
  const std::vector<Probe::CpuStats> stats = probe_.stats();
  double least_overflow_seconds = 1;
  for (size_t i = 0; i < cpus_.size(); ++i) {
    const CpuSet::Cpu& cpu = cpu_set_.cpus()[i];
    rates_.adjust(now, i, cpu, stats[cpu.number], cpus_[i].governor.sampling_limit());
    least_overflow_seconds =
        std::min(least_overflow_seconds, rates_.overflow_seconds(stats[cpu.number].totals));
  }
  // Overflows that take several times the whole budget do not wait for the end of the interval.
  const double burst_seconds = PMU_BURST_SAMPLES * least_overflow_seconds / (4 * budget_);
  constexpr double kMostBurstSeconds = 0.02;  // lest the fewest samples count as a burst
  probe_.set_least_burst(static_cast<uint64_t>(1e9 * std::min(burst_seconds, kMostBurstSeconds)));
}

// A rename that goes unseen leaves each cgroup's counts exact.
void BudgetKeeper::note_exactness(Time now) {
  const auto is_sampled = [](const CpuSet::Cpu& cpu) {
    return cpu.started && cpu.mode == PMU_SAMPLED;
  };
  const auto is_missed = [this](pmu_hook hook) {
    return probe_.has_hook(hook) && !probe_.is_attached(hook);
  };
  estimated_before_ = estimated_time(now);
  estimating_since_.reset();
  if (std::ranges::any_of(cpu_set_.cpus(), is_sampled) || is_missed(PMU_HOOK_SHOOTDOWN) ||
      is_missed(PMU_HOOK_MOVE)) {
    estimating_since_ = now;
  }
}

Duration BudgetKeeper::estimated_time(Time now) const {
  return estimated_before_ + (now - estimating_since_.value_or(now));
}

}  // namespace pmuscope

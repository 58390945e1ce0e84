#include "counting/engine/profile_rates.h"

#include <limits>
#include <numeric>
#include <utility>

#include "counting/budget/schedule.h"

namespace pmuscope {
namespace {

// For each event on each CPU, in a second.
constexpr double kLeastOverflows = 3;
constexpr double kMostClockOverflows = 47;
constexpr double kMostInterrupts = 100;
constexpr double kMostCalls = 1000;

// A software event's period is no shorter, so that a sudden storm costs little until it is noticed.
constexpr double kLeastCallPeriod = 16;
constexpr double kDrawSeconds = 0.3e-6;
constexpr Duration kClockLife = std::chrono::seconds(2);
constexpr double kMostAllowance = 0.1;  // of one CPU, however many there are

bool is_own_fault(const ProfiledEvent& event) { return event.software_config && !event.is_clock; }

}  // namespace

ProfileRates::ProfileRates(const Environment& environment, const EngineOptions& options,
                           const Plan& plan, const std::vector<ProfiledEvent>& events,
                           const HookCost& cost, Probe& probe, const CpuSet& cpus)
    : kernel_(environment.kernel),
      clocks_(environment.clocks),
      random_(environment.random),
      has_budget_(options.budget.has_value()),
      budget_(options.budget.value_or(1)),
      plan_(plan),
      events_(events),
      cost_(cost),
      probe_(probe),
      cpu_set_(cpus),
      throttling_(kernel_, plan),
      cpus_(cpus.cpus().size(), {.periods = std::vector<SamplingPeriod>(events.size())}) {
  const std::vector<Probe::CpuStats> stats = probe.stats();
  for (size_t i = 0; i < cpus_.size(); ++i) cpus_[i].stats = stats[cpus.cpus()[i].number].totals;
  allowance_ = std::min(kMostAllowance, ProfileRoom().for_stacks(budget_));
  probe_.set_sample_price(from_seconds(price_.seconds()).count());
  adjust_periods(observed_at_);
}

double ProfileRates::charge_reader(double seconds) {
  reader_seconds_ += seconds;
  return has_budget_ ? allowance_ : std::numeric_limits<double>::infinity();
}

void ProfileRates::observe(Time now) {
  const double seconds = to_seconds(now - std::exchange(observed_at_, now));
  if (seconds <= 0) return;
  const double own_before = std::exchange(own_seconds_, clocks_.cpu_seconds());
  const double own_part =
      (own_seconds_ - own_before) / static_cast<double>(std::max<size_t>(1, cpu_set_.online()));
  const std::vector<Probe::CpuStats> all = probe_.stats();
  double samples = 0;
  double stack_seconds = std::exchange(reader_seconds_, 0);
  double allowance = 0;
  for (size_t i = 0; i < cpus_.size(); ++i) {
    const CpuSet::Cpu& cpu = cpu_set_.cpus()[i];
    const pmu_cpu_stats& stats = all[cpu.number].totals;
    const pmu_cpu_stats before = std::exchange(cpus_[i].stats, stats);
    const SecondsByHook spent = cost_.between(before, stats);
    cpus_[i].room.observe(
        seconds,
        std::accumulate(spent.begin(), spent.begin() + PMU_HOOK_PROFILE_INTERRUPT, own_part));
    samples += static_cast<double>(stats.profile_samples - before.profile_samples);
    stack_seconds += 1e-9 * static_cast<double>(stats.hooks[PMU_HOOK_PROFILE_CALL].ns -
                                                before.hooks[PMU_HOOK_PROFILE_CALL].ns);
    double faults = 0;
    for (size_t event = 0; event < events_.size(); ++event) {
      if (is_own_fault(events_[event]))
        faults += static_cast<double>(stats.profiled[event] - before.profiled[event]);
    }
    seen_faults_ += faults;
    cpus_[i].duty.observe(seconds, faults, budget_);
    probe_.set_fault_halvings(cpu.number, cpus_[i].duty.halvings());
    if (cpu.started) allowance += cpus_[i].room.for_stacks(budget_);
  }
  duty_phase_ = std::uniform_real_distribution()(random_);
  if (allowance > 0) allowance_ = std::min(allowance, kMostAllowance);
  price_.observe(seconds, samples, stack_seconds, allowance_);
  probe_.set_sample_price(from_seconds(price_.seconds()).count());
  adjust_periods(now);
}

Time ProfileRates::switch_faults(Time now) {
  Time next = Time::max();
  for (size_t i = 0; i < cpus_.size(); ++i) {
    CpuRates& rates = cpus_[i];
    const Duration length = Schedule::kInterval / (1 << rates.duty.halvings());
    const Time on =
        observed_at_ + from_seconds(duty_phase_ * to_seconds(Schedule::kInterval - length));
    const bool is_whole = rates.duty.halvings() == 0;
    const bool sees = is_whole || (now >= on && now < on + length);
    if (!is_whole && now < on + length) next = std::min(next, sees ? on + length : on);
    if (std::exchange(rates.sees_faults, sees) == sees) continue;
    const std::vector<Fd>& opened = cpu_set_.cpus()[i].profile_events;
    for (size_t event = 0; event < opened.size(); ++event) {
      if (is_own_fault(events_[event])) kernel_.set_enabled(opened[event], sees);
    }
  }
  return next;
}

bool ProfileRates::interrupts(const ProfiledEvent& event) const {
  return event.is_clock || (!event.counters.empty() && plan_.counters[event.counters[0]].group);
}

double ProfileRates::overflows_per_second(const CpuRates& rates, pmu_hook hook) const {
  // A call is far cheaper than an interrupt, and so needs a smaller part.
  const auto part_of = [](bool is_interrupt) { return is_interrupt ? 1 : 0.2; };
  double parts = 0;
  for (const ProfiledEvent& event : events_) parts += part_of(interrupts(event));
  const double each =
      rates.room.for_overflows(budget_) * part_of(hook != PMU_HOOK_PROFILE_CALL) / parts;
  return std::clamp(each / (cost_.call_seconds(hook) + kDrawSeconds), kLeastOverflows,
                    hook == PMU_HOOK_PROFILE_CALL ? kMostCalls : kMostInterrupts);
}

// All CPUs have the same. It keeps changing, so that it cannot keep step with a program.
void ProfileRates::choose_clock(Time now) {
  if (now - clock_chosen_at_ < kClockLife && clock_ns_ != 0) return;
  clock_chosen_at_ = now;
  double hertz = kMostClockOverflows;
  for (const CpuRates& rates : cpus_) {
    hertz = std::min(hertz, overflows_per_second(rates, PMU_HOOK_PROFILE_INTERRUPT));
  }
  clock_ns_ = from_seconds(std::uniform_real_distribution(1.0, 1.2)(random_) / hertz).count();
  probe_.set_profile_clock(clock_ns_);
}

void ProfileRates::adjust_cpu(Time now, CpuRates& rates, const CpuSet::Cpu& cpu,
                              const pmu_cpu_stats& stats) {
  const bool is_new = std::exchange(rates.openings, cpu.openings) != cpu.openings;
  if (is_new) rates.sees_faults = true;
  for (size_t i = 0; i < events_.size(); ++i) {
    const ProfiledEvent& event = events_[i];
    if (event.is_clock) {
      if (std::exchange(rates.clock_ns, clock_ns_) != clock_ns_ || is_new)
        kernel_.set_period(cpu.profile_events[i], clock_ns_);
      continue;
    }
    SamplingPeriod& period = rates.periods[i];
    period.observe(now, stats.profiled[i]);
    const bool has_counters = !event.counters.empty();
    if (is_new || (has_counters && cpu.mode != PMU_EXACT)) period.reset();
    if (has_counters && cpu.mode != PMU_EXACT) continue;

    const SamplingPeriod::Limits limits{
        overflows_per_second(
            rates, interrupts(event) ? PMU_HOOK_PROFILE_INTERRUPT : PMU_HOOK_PROFILE_CALL),
        interrupts(event) ? throttling_.least_period(now, event.counters[0], period.rate())
                          : kLeastCallPeriod};
    const std::optional<uint64_t> chosen = period.choose(now, limits, random_);
    if (!chosen) continue;
    kernel_.set_period(cpu.profile_events[i], *chosen);
    for (const size_t counter : event.counters)
      kernel_.set_period(cpu.counters.fds[counter], *chosen);
  }
}

void ProfileRates::adjust_periods(Time now) {
  choose_clock(now);
  const std::vector<Probe::CpuStats> stats = probe_.stats();
  for (size_t i = 0; i < cpus_.size(); ++i) {
    const CpuSet::Cpu& cpu = cpu_set_.cpus()[i];
    if (cpu.started) adjust_cpu(now, cpus_[i], cpu, stats[cpu.number].totals);
  }
}

}  // namespace pmuscope

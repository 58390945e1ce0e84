#include "counting/budget/tracepoint_watch.h"

#include <fmt/core.h>

#include <utility>

#include "base/log.h"
#include "events/perf/perf_event.h"

namespace pmuscope {
namespace {

bool has_counter_among(const PlannedEvent& event, uint64_t counters) {
  return std::ranges::any_of(event.counters, [&](size_t i) { return (counters >> i & 1) != 0; });
}

}  // namespace

TracepointWatch::TracepointWatch(const Environment& environment, const Plan& plan, CpuSet& cpus,
                                 std::optional<double> budget)
    : kernel_(environment.kernel),
      plan_(plan),
      cpu_set_(cpus),
      budget_(budget),
      cpus_(cpus.cpus().size()),
      observed_at_(environment.clocks.now()) {
  for (size_t i = 0; i < plan.counters.size(); ++i) {
    if (plan.counters[i].encodings[0].type == PERF_TYPE_TRACEPOINT) counters_.push_back(i);
  }
}

std::vector<double> TracepointWatch::observe(Time now) {
  const double seconds = to_seconds(now - std::exchange(observed_at_, now));
  std::vector<double> costs(cpus_.size());
  uint64_t too_costly = 0;
  for (size_t i = 0; i < cpus_.size() && !counters_.empty(); ++i) {
    const CpuSet::Cpu& cpu = cpu_set_.cpus()[i];
    if (cpu.counters.fds.empty()) continue;
    CpuHits& known = cpus_[i];
    if (cpu.reopened_since(known.openings)) {
      known.read.assign(counters_.size(), 0);
    }
    std::vector<double> hits(counters_.size());
    for (size_t j = 0; j < hits.size(); ++j) {
      const uint64_t count =
          std::max(known.read[j], kernel_.read_event(cpu.counters.fds[counters_[j]]).count);
      hits[j] = static_cast<double>(count - std::exchange(known.read[j], count));
      costs[i] += hits[j] * TracepointBudget::kHitSeconds;
    }
    spent_seconds_ += costs[i];
    if (!budget_) continue;
    for (const size_t j : known.budget.judge(hits, seconds, *budget_)) {
      too_costly |= uint64_t{1} << counters_[j];
    }
  }
  if (too_costly != 0) close(too_costly);
  return costs;
}

void TracepointWatch::close(uint64_t counters) {
  closed_ |= counters;
  cpu_set_.close_counters(closed_);
  for (const PlannedEvent& event : plan_.events) {
    if (!has_counter_among(event, counters)) continue;
    log::warn(fmt::format(
        "{} is hit too often for the overhead budget, so it is no longer counted; raise "
        "--overhead.budget and start again, or count it for one target with `pmuscope stat`",
        event.name));
  }
}

std::vector<bool> TracepointWatch::closed_events() const {
  std::vector<bool> closed;
  closed.reserve(plan_.events.size());
  for (const PlannedEvent& event : plan_.events)
    closed.push_back(has_counter_among(event, closed_));
  return closed;
}

}  // namespace pmuscope

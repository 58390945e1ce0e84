#include "counting/budget/tracepoint_limiter.h"

#include <fmt/core.h>

#include <numeric>
#include <utility>

#include "base/log.h"
#include "events/perf/perf_event.h"

namespace pmuscope {
namespace {

bool has_counter_among(const PlannedEvent& event, uint64_t counters) {
  return std::ranges::any_of(event.counters, [&](size_t i) { return (counters >> i & 1) != 0; });
}

}  // namespace

double TracepointHits::cost() const {
  return kHitSeconds * std::accumulate(hits.begin(), hits.end(), 0.0);
}

std::vector<size_t> TracepointHits::over_limit(double seconds, double limit) {
  if (detector.observe(cost() / limit, seconds) != StormDetector::Verdict::kStorm) return {};
  std::vector<size_t> closed;
  while (cost() > limit) {
    const auto busiest = std::ranges::max_element(hits);
    closed.push_back(static_cast<size_t>(busiest - hits.begin()));
    *busiest = 0;
  }
  detector = {};  // the tracepoints that remain did not cause the excess
  return closed;
}

TracepointLimiter::TracepointLimiter(Kernel& kernel, const Plan& plan, CpuSet& cpus)
    : kernel_(kernel), plan_(plan), cpu_set_(cpus), cpus_(cpus.cpus().size()) {
  for (size_t i = 0; i < plan.counters.size(); ++i) {
    if (plan.counters[i].encodings[0].type == PERF_TYPE_TRACEPOINT) counters_.push_back(i);
  }
}

std::vector<double> TracepointLimiter::measure() {
  std::vector<double> costs(cpus_.size());
  for (size_t i = 0; i < cpus_.size(); ++i) {
    const CpuSet::Cpu& cpu = cpu_set_.cpus()[i];
    CpuHits& known = cpus_[i];
    known.hits.clear();
    if (cpu.counters.fds.empty()) continue;
    if (cpu.reopened_since(known.openings)) known.last_counts.assign(counters_.size(), 0);
    for (size_t j = 0; j < counters_.size(); ++j) {
      uint64_t& last = known.last_counts[j];
      const uint64_t count =
          std::max(last, kernel_.read_event(cpu.counters.fds[counters_[j]]).count);
      known.hits.push_back(static_cast<double>(count - std::exchange(last, count)));
    }
    costs[i] = known.cost();
    spent_seconds_ += costs[i];
  }
  return costs;
}

void TracepointLimiter::enforce(double seconds, const std::vector<double>& limits) {
  uint64_t counters = 0;
  for (size_t i = 0; i < cpus_.size(); ++i) {
    for (const size_t j : cpus_[i].over_limit(seconds, limits[i])) {
      counters |= uint64_t{1} << counters_[j];
    }
  }
  if (counters == 0) return;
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

std::vector<bool> TracepointLimiter::closed_events() const {
  std::vector<bool> closed;
  closed.reserve(plan_.events.size());
  for (const PlannedEvent& event : plan_.events)
    closed.push_back(has_counter_among(event, closed_));
  return closed;
}

}  // namespace pmuscope

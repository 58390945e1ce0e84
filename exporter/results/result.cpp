#include "results/result.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "events/stem.h"

namespace pmuscope {
namespace {

std::optional<Measure> mean_of(const std::vector<double>& values) {
  if (values.empty()) return std::nullopt;
  const auto size = static_cast<double>(values.size());
  Measure mean{.value = std::accumulate(values.begin(), values.end(), 0.0) / size};
  if (values.size() > 1) {
    double squares = 0;
    for (const double value : values) squares += (value - mean.value) * (value - mean.value);
    mean.stddev = std::sqrt(squares / (size - 1));
  }
  return mean;
}

}  // namespace

const EventCount* StatResult::find(std::string_view stem) const {
  const auto found = std::find_if(events.begin(), events.end(),
                                  [&](const EventCount& event) { return event.stem == stem; });
  return found == events.end() ? nullptr : &*found;
}

std::optional<Measure> StatResult::count(std::string_view stem) const {
  const EventCount* event = find(stem);
  return event ? event->count : std::nullopt;
}

StatResult combine_runs(const std::vector<StatResult>& runs) {
  StatResult combined = runs.at(0);
  combined.runs = runs.size();
  std::vector<double> elapsed;
  for (const StatResult& run : runs) {
    if (run.elapsed_seconds) elapsed.push_back(run.elapsed_seconds->value);
  }
  combined.elapsed_seconds = mean_of(elapsed);

  for (size_t i = 0; i < combined.events.size(); ++i) {
    std::vector<double> counts;
    double coverage = 0;
    for (const StatResult& run : runs) {
      const EventCount& event = run.events.at(i);
      if (!event.count) continue;
      counts.push_back(event.count->value);
      coverage += event.coverage.value_or(1);
    }
    if (counts.empty()) continue;
    EventCount& event = combined.events[i];
    event.count = mean_of(counts);
    event.coverage = coverage / static_cast<double>(runs.size());
    event.reason.clear();
    event.advice.clear();
  }
  return combined;
}

std::string stem_for(std::string_view name) {
  static const std::map<std::string, std::string> kAliases = {
      {"task_clock", "cpu_seconds"},       {"cpu_clock", "cpu_seconds"}, {"cpu_cycles", "cycles"},
      {"branch_instructions", "branches"}, {"faults", "page_faults"},    {"cs", "context_switches"},
      {"migrations", "cpu_migrations"}};
  std::string stem = stem_of(name);
  const auto alias = kAliases.find(stem);
  return alias == kAliases.end() ? stem : alias->second;
}

}  // namespace pmuscope

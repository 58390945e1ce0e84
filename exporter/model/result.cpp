#include "model/result.h"

#include <algorithm>
#include <cmath>
#include <numeric>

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
    if (combined.exit_status == 0) combined.exit_status = run.exit_status;
  }
  combined.elapsed_seconds = mean_of(elapsed);

  for (EventCount& event : combined.events) {
    std::vector<double> counts;
    double coverage = 0;
    for (const StatResult& run : runs) {
      const EventCount* counted = run.find(event.stem);
      if (!counted || !counted->count) continue;
      if (counts.empty()) event = *counted;
      counts.push_back(counted->count->value);
      coverage += counted->coverage.value_or(1);
    }
    if (counts.empty()) continue;
    event.count = mean_of(counts);
    event.coverage = coverage / static_cast<double>(runs.size());
  }
  return combined;
}

}  // namespace pmuscope

#include "cli/results/result.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/table.h"
#include "events/plan/builtin_events.h"

namespace pmuscope {

bool is_time(const EventCount& event) {
  // With name=, a user can give a plain count the stem of a built-in time.
  const BuiltinEvent* builtin = builtin_with_stem(event.stem);
  return event.stem == kCpuSecondsStem || (is_time(builtin) && event.name == builtin->name);
}

std::string describe_absence(const EventCount& event) {
  return event.reason == "no_pmu" || event.reason == "not_supported" ? "not supported"
                                                                     : "not counted";
}

std::string format_per_op(double value) {
  return value == 0 || value >= 0.1 ? with_commas(value, 3) : significant(value);
}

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

const EventCount* StatResult::find(std::string_view stem) const {
  const auto found = std::ranges::find(events, stem, &EventCount::stem);
  return found == events.end() ? nullptr : &*found;
}

std::optional<Measure> StatResult::count(std::string_view stem) const {
  const EventCount* event = find(stem);
  return event ? event->count : std::nullopt;
}

StatResult combine_runs(const std::vector<StatResult>& runs) {
  StatResult combined = runs.at(0);
  combined.runs = runs.size();
  std::vector<double> ops;
  for (const StatResult& run : runs) {
    if (run.ops) ops.push_back(*run.ops);
    if (combined.exit_status == 0) combined.exit_status = run.exit_status;
  }
  if (combined.ops) combined.ops = mean_of(ops)->value;
  // The spread is taken after scaling each run to the mean number of operations, so that a run
  // that merely did more work does not add to it.
  const auto over_runs = [&](const auto& measure_in) {
    std::vector<double> values;
    std::vector<double> scaled;
    for (const StatResult& run : runs) {
      const std::optional<Measure> measure = measure_in(run);
      if (!measure) continue;
      values.push_back(measure->value);
      scaled.push_back(measure->value * (combined.ops && run.ops ? *combined.ops / *run.ops : 1));
    }
    std::optional<Measure> mean = mean_of(values);
    if (mean) mean->stddev = mean_of(scaled)->stddev;
    return mean;
  };
  combined.elapsed_seconds = over_runs([](const StatResult& run) { return run.elapsed_seconds; });

  for (EventCount& event : combined.events) {
    double coverage = 0;
    for (const StatResult& run : runs) {
      const EventCount* counted = run.find(event.stem);
      if (!counted || !counted->count) continue;
      if (!event.count) event = *counted;
      coverage += counted->coverage.value_or(1);
    }
    if (!event.count) continue;
    event.count = over_runs([&](const StatResult& run) { return run.count(event.stem); });
    event.coverage = coverage / static_cast<double>(runs.size());
  }
  return combined;
}

}  // namespace pmuscope

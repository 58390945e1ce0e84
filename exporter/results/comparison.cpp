#include "results/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/error.h"
#include "base/table.h"
#include "base/text.h"
#include "results/figures.h"
#include "results/stat_table.h"

namespace pmuscope {
namespace {

constexpr double kLeastChange = 1.05;
constexpr double kLeastCount = 20;  // one migration against three is chance, not a threefold rise
constexpr double kLeastSeconds = 0.02;  // a few of the kernel's ticks
constexpr size_t kLargestChanges = 3;
constexpr double kLowCoverage = 0.25;

// Finds or appends the row. A result that never sets its value shows a dash.
ComparedRow& row_for(Comparison& comparison, const std::string& key, const std::string& title) {
  for (ComparedRow& row : comparison.rows) {
    if (row.key == key) return row;
  }
  comparison.rows.push_back({.key = key, .title = title});
  comparison.rows.back().values.resize(comparison.results.size(), {.text = "-"});
  return comparison.rows.back();
}

// `ops` is 0 for a whole run's count.
ComparedValue count_value(Measure measure, double ops, bool is_seconds) {
  const bool per_op = ops > 0;
  const double scale = (is_seconds ? (per_op ? 1e9 : 1e3) : 1) / (per_op ? ops : 1);
  measure.value *= scale;
  if (measure.stddev) *measure.stddev *= scale;
  return {measure,
          per_op ? format_per_op(measure.value) : with_commas(measure.value, is_seconds ? 2 : 0)};
}

void add_count_rows(Comparison& comparison) {
  const std::string time_unit = comparison.per_op ? " (ns)" : " (ms)";
  for (size_t i = 0; i < comparison.results.size(); ++i) {
    const StatResult& result = comparison.results[i].result;
    const double ops = comparison.per_op ? result.ops.value_or(0) : 0;
    if (result.elapsed_seconds) {
      row_for(comparison, "elapsed_seconds", "time elapsed" + time_unit).values[i] =
          count_value(*result.elapsed_seconds, ops, true);
    }
    for (const EventCount& event : result.events) {
      const std::string name = event.stem == kCpuSecondsStem ? "task-clock" : event.name;
      row_for(comparison, event.stem, is_time(event) ? name + time_unit : name).values[i] =
          event.count ? count_value(*event.count, ops, is_time(event))
                      : ComparedValue{.text = describe_absence(event)};
    }
  }
}

// Returns the event that each added row describes, after an entry for each earlier row.
std::vector<std::string> add_figure_rows(Comparison& comparison) {
  std::vector<std::string> stems;
  stems.reserve(comparison.rows.size());
  for (const ComparedRow& row : comparison.rows) stems.push_back(row.key);
  for (size_t i = 0; i < comparison.results.size(); ++i) {
    for (const Figure& figure : derive_figures(comparison.results[i].result)) {
      ComparedRow& row = row_for(comparison, figure.key, figure.style.title);
      row.derived = true;
      row.values[i] = {figure.measure, figure.text()};
      stems.resize(comparison.rows.size(), figure.stem);
    }
  }
  return stems;
}

bool is_rare(const StatResult& result, const std::string& stem) {
  const EventCount* event = result.find(stem);
  if (event == nullptr || !event->count || stem == kCpuSecondsStem) return false;
  return event->count->value < (is_time(*event) ? kLeastSeconds : kLeastCount);
}

double size_of_change(double ratio) { return std::abs(std::log(ratio)); }

void judge_value(const Measure& first, ComparedValue& value, bool rare) {
  const Measure& other = *value.measure;
  if (first.value == 0 && other.value == 0) return;
  value.ratio =
      first.value == 0 ? std::numeric_limits<double>::infinity() : other.value / first.value;
  if (rare || size_of_change(*value.ratio) < size_of_change(kLeastChange)) return;
  const double spread = first.stddev.value_or(0) + other.stddev.value_or(0);
  value.change =
      std::abs(other.value - first.value) <= spread ? Change::kWithinSpread : Change::kChanged;
}

void mark_largest(Comparison& comparison, size_t column, bool derived) {
  std::vector<ComparedValue*> changed;
  for (ComparedRow& row : comparison.rows) {
    ComparedValue& value = row.values[column];
    if (row.derived == derived && value.change == Change::kChanged) changed.push_back(&value);
  }
  std::stable_sort(changed.begin(), changed.end(), [](const auto* a, const auto* b) {
    return size_of_change(*a->ratio) > size_of_change(*b->ratio);
  });
  changed.resize(std::min(changed.size(), kLargestChanges));
  for (ComparedValue* value : changed) value->change = Change::kLargest;
}

void judge_rows(Comparison& comparison, const std::vector<std::string>& stems) {
  for (size_t i = 1; i < comparison.results.size(); ++i) {
    for (size_t r = 0; r < comparison.rows.size(); ++r) {
      std::vector<ComparedValue>& values = comparison.rows[r].values;
      if (!values[0].measure || !values[i].measure) continue;
      judge_value(*values[0].measure, values[i],
                  is_rare(comparison.results[0].result, stems[r]) &&
                      is_rare(comparison.results[i].result, stems[r]));
    }
    mark_largest(comparison, i, false);
    mark_largest(comparison, i, true);
  }
}

// No program runs for a billion cycles without one of these.
void doubt_zeros(Comparison& comparison) {
  constexpr double kLongRunCycles = 1e9;
  for (ComparedRow& row : comparison.rows) {
    if (!row.key.starts_with("stalled_cycles_") && !row.key.starts_with("l1_")) continue;
    if (std::all_of(comparison.results.begin(), comparison.results.end(), [&](const auto& each) {
          const std::optional<Measure> count = each.result.count(row.key);
          return count && count->value == 0 &&
                 each.result.count("cycles").value_or(Measure()).value > kLongRunCycles;
        })) {
      row.remark = "always 0: probably not counted";
    }
  }
}

void warn_of_differences(const NamedResult& a, const NamedResult& b,
                         std::vector<std::string>& warnings) {
  const auto warn_if_unlike = [&](const std::string& what, const std::string& in_a,
                                  const std::string& in_b) {
    if (in_a.empty() || in_b.empty() || in_a == in_b) return;
    warnings.push_back(fmt::format("{} differ: {} in {}, {} in {}; the counts may not compare",
                                   what, in_a, a.name, in_b, b.name));
  };
  warn_if_unlike("CPU models", a.result.cpu_model, b.result.cpu_model);
  for (const EventCount& event : a.result.events) {
    if (const EventCount* other = b.result.find(event.stem)) {
      warn_if_unlike("encodings of " + event.name, event.encoding, other->encoding);
    }
  }
  warn_if_unlike("exit statuses", std::to_string(a.result.exit_status),
                 std::to_string(b.result.exit_status));
  if (a.result.ops.has_value() != b.result.ops.has_value()) {
    warnings.push_back(
        fmt::format("only one of {} and {} was made with --ops; comparing totals", a.name, b.name));
  }
}

// Of several runs, the interrupted one is left out.
bool is_part_of_a_run(const StatResult& result) { return result.interrupted && result.runs == 1; }

void warn_of_quality(const NamedResult& each, std::vector<std::string>& warnings) {
  if (is_part_of_a_run(each.result)) {
    warnings.push_back(each.name + " is from a run that was interrupted");
  }
  for (const EventCount& event : each.result.events) {
    if (!event.count || event.coverage.value_or(1) >= kLowCoverage) continue;
    warnings.push_back(fmt::format("{} was counted only {:.1f}% of the time in {}", event.name,
                                   100 * *event.coverage, each.name));
  }
}

// A run that ended early has low counts, which would pass any gate.
void require_like_runs(const std::vector<NamedResult>& results) {
  for (const auto& [name, result] : results) {
    if (is_part_of_a_run(result)) {
      throw UsageError(
          fmt::format("--fail-above: {} is from an interrupted run; run it again", name));
    }
    if (result.exit_status != results[0].result.exit_status) {
      throw UsageError(
          fmt::format("--fail-above: the command's exit status was {} in {} and {} in {}; run the "
                      "failed one again",
                      results[0].result.exit_status, results[0].name, result.exit_status, name));
    }
  }
}

}  // namespace

const ComparedRow* Comparison::find(std::string_view key) const {
  const auto found = std::find_if(rows.begin(), rows.end(),
                                  [&](const ComparedRow& row) { return row.key == key; });
  return found == rows.end() ? nullptr : &*found;
}

Comparison compare_results(std::vector<NamedResult> results) {
  Comparison comparison{.results = std::move(results)};
  comparison.per_op = std::all_of(comparison.results.begin(), comparison.results.end(),
                                  [](const auto& each) { return each.result.ops.has_value(); });
  add_count_rows(comparison);
  judge_rows(comparison, add_figure_rows(comparison));
  doubt_zeros(comparison);
  for (size_t i = 0; i < comparison.results.size(); ++i) {
    if (i > 0)
      warn_of_differences(comparison.results[0], comparison.results[i], comparison.warnings);
    warn_of_quality(comparison.results[i], comparison.warnings);
  }
  return comparison;
}

std::vector<Gate> parse_gates(std::string_view text) {
  std::vector<std::string_view> parts = split(text, ',');
  if (parts.empty()) parts.push_back(text);
  std::vector<Gate> gates;
  for (const std::string_view part : parts) {
    const size_t colon = part.rfind(':');
    const std::string_view number = colon == std::string_view::npos ? "" : part.substr(colon + 1);
    double ratio = 0;
    const char* end = std::from_chars(number.data(), number.data() + number.size(), ratio).ptr;
    if (colon == 0 || end != number.data() + number.size() || !std::isfinite(ratio) || ratio <= 0) {
      throw UsageError(fmt::format(
          "--fail-above: '{}' is not METRIC:RATIO; cycles:1.05 fails on a rise of over 5%", part));
    }
    gates.push_back({stem_for(part.substr(0, colon)), ratio});
  }
  return gates;
}

std::vector<std::string> failed_gates(const Comparison& comparison,
                                      const std::vector<Gate>& gates) {
  if (!gates.empty()) require_like_runs(comparison.results);
  std::vector<std::string> failures;
  for (const Gate& gate : gates) {
    const ComparedRow* row = comparison.find(gate.metric);
    if (!row) {
      std::vector<std::string> keys;
      keys.reserve(comparison.rows.size());
      for (const ComparedRow& each : comparison.rows) keys.push_back(each.key);
      throw UsageError(fmt::format("--fail-above: the results have no {}; the nearest is {}",
                                   gate.metric, nearest(gate.metric, keys)));
    }
    for (size_t i = 0; i < row->values.size(); ++i) {
      const ComparedValue& value = row->values[i];
      if (!value.measure) {
        throw UsageError(fmt::format(
            "--fail-above: {} was not counted in {}; choose a metric that every result has",
            gate.metric, comparison.results[i].name));
      }
      constexpr double kRounding = 1 + 1e-12;
      if (value.ratio.value_or(0) <= gate.ratio * kRounding) continue;
      failures.push_back(fmt::format("{} in {} is {:.4f} times that in {}, above the limit of {}",
                                     gate.metric, comparison.results[i].name, *value.ratio,
                                     comparison.results[0].name, gate.ratio));
    }
  }
  return failures;
}

}  // namespace pmuscope

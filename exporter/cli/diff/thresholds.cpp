#include "cli/diff/thresholds.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"

namespace pmuscope {
namespace {

// A run that ended early has low counts, which would stay under any threshold.
void require_comparable_runs(const std::vector<NamedResult>& results) {
  const auto& [first_name, first] = results[0];
  for (const auto& [name, result] : results) {
    if (is_part_of_a_run(result)) {
      throw UsageError(
          fmt::format("--fail-above: {} is from an interrupted run; run it again", name));
    }
    if (result.exit_status != 0) {
      throw UsageError(fmt::format(
          "--fail-above: the command failed, with exit status {} in {}; run it again, or have it "
          "exit with 0 if that is its success",
          result.exit_status, name));
    }
    if (result.ops.has_value() != first.ops.has_value()) {
      throw UsageError(
          fmt::format("--fail-above: only one of {} and {} was made with --ops; give it for both, "
                      "or for neither",
                      first_name, name));
    }
  }
}

}  // namespace

std::vector<Threshold> parse_thresholds(std::string_view text) {
  std::vector<std::string_view> parts = split(text, ',');
  if (parts.empty()) parts.push_back(text);
  std::vector<Threshold> thresholds;
  for (const std::string_view part : parts) {
    const size_t colon = part.rfind(':');
    const std::string_view number = colon == std::string_view::npos ? "" : part.substr(colon + 1);
    const double ratio = parse_double(number).value_or(0);
    if (colon == 0 || ratio <= 0) {
      throw UsageError(fmt::format(
          "--fail-above: '{}' is not METRIC:RATIO; cycles:1.05 fails on a rise of over 5%", part));
    }
    thresholds.push_back({stem_for(part.substr(0, colon)), ratio});
  }
  return thresholds;
}

std::vector<std::string> exceeded_thresholds(const Comparison& comparison,
                                             const std::vector<Threshold>& thresholds,
                                             bool beyond_spread) {
  if (!thresholds.empty()) require_comparable_runs(comparison.results);
  std::vector<std::string> failures;
  for (const Threshold& threshold : thresholds) {
    const ComparedRow* row = comparison.find(threshold.metric);
    if (!row) {
      std::vector<std::string> keys;
      keys.reserve(comparison.rows.size());
      for (const ComparedRow& each : comparison.rows) keys.push_back(each.key);
      throw UsageError(fmt::format("--fail-above: the results have no {}; the nearest is {}",
                                   threshold.metric, nearest(threshold.metric, keys)));
    }
    for (size_t i = 0; i < row->values.size(); ++i) {
      const ComparedValue& value = row->values[i];
      if (!value.measure) {
        throw UsageError(fmt::format(
            "--fail-above: {} was not counted in {}; choose a metric that every result has",
            threshold.metric, comparison.results[i].name));
      }
      if (beyond_spread && !value.measure->stddev) {
        throw UsageError(
            fmt::format("--beyond-spread: {} has no spread in {}; measure it with --repeat=5",
                        threshold.metric, comparison.results[i].name));
      }
      if (beyond_spread && is_within_spread(*row->values[0].measure, *value.measure)) continue;
      constexpr double kRounding = 1 + 1e-12;
      if (value.ratio.value_or(0) <= threshold.ratio * kRounding) continue;
      failures.push_back(fmt::format("{} in {} is {:.4f} times that in {}, above the limit of {}",
                                     threshold.metric, comparison.results[i].name, *value.ratio,
                                     comparison.results[0].name, threshold.ratio));
    }
  }
  return failures;
}

}  // namespace pmuscope

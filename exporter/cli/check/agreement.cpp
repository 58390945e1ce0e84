#include "cli/check/agreement.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pmuscope {
namespace {

using Values = std::vector<double>;

// Empty unless every run was counted.
Values counts_of(const RunCounts& runs) {
  Values counts;
  for (const RunCount& run : runs) {
    if (!run.count) return {};
    counts.push_back(*run.count);
  }
  return counts;
}

Values rates_of(const RunCounts& runs) {
  Values rates = counts_of(runs);
  for (size_t i = 0; i < rates.size(); ++i) rates[i] /= std::max(runs[i].cpu_ns, 1.0);
  return rates;
}

std::optional<double> mean_of(const Values& values) {
  if (values.empty()) return std::nullopt;
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

std::optional<double> median_of(Values values) {
  if (values.empty()) return std::nullopt;
  std::ranges::sort(values);
  return values[values.size() / 2];
}

// The mean absolute deviation from the median, divided by the median.
double relative_spread(Values values) {
  const double middle = median_of(values).value_or(0);
  if (middle <= 0) return INFINITY;
  for (double& value : values) value = std::abs(value / middle - 1);
  return *mean_of(values);
}

Agreement::Outcome outcome_of(const Agreement& counts, double min_count) {
  if (!counts.ours) return Agreement::kNotCounted;
  if (!counts.reference) return Agreement::kNoReference;
  if (std::max(*counts.ours, *counts.reference) < min_count) return Agreement::kTooFew;
  const double difference = std::abs(*counts.ours - *counts.reference);
  return difference <= *counts.reference * kAgreementLimit ? Agreement::kAgrees
                                                           : Agreement::kDiffers;
}

}  // namespace

Agreement judge_same_runs(const RunCounts& ours, const RunCounts& reference) {
  constexpr double kMinCount = 50;  // below this, a difference of three events exceeds the limit
  Agreement agreement{.ours = mean_of(counts_of(ours)), .reference = mean_of(counts_of(reference))};
  agreement.outcome = outcome_of(agreement, kMinCount);
  return agreement;
}

// Hardware events are judged here, because there are too few counters to count one run both ways.
// Each side has five runs, and the median keeps one disturbed run from deciding the outcome.
Agreement judge_separate_runs(const RunCounts& ours, const RunCounts& reference) {
  constexpr double kMinCount = 10'000;  // below this, separate runs differ too much by chance
  Agreement agreement{.ours = median_of(counts_of(ours)),
                      .reference = median_of(counts_of(reference))};
  // On a busy host some runs take more cycles for the same work. If the reference's rates per
  // CPU-second are steadier than its counts, the rates are compared.
  const double our_rate = median_of(rates_of(ours)).value_or(0);
  if (our_rate > 0 &&
      relative_spread(rates_of(reference)) < relative_spread(counts_of(reference))) {
    agreement.by_cpu_time = true;
    agreement.reference = *agreement.ours * *median_of(rates_of(reference)) / our_rate;
  }
  agreement.outcome = outcome_of(agreement, kMinCount);
  return agreement;
}

}  // namespace pmuscope

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/diff/comparison.h"

namespace pmuscope {

// One METRIC:RATIO of --fail-above.
struct Threshold {
  std::string metric;
  double ratio = 1;
};

// Reads "METRIC:RATIO[,...]". Throws UsageError.
std::vector<Threshold> parse_thresholds(std::string_view text);

// Returns a sentence for each value that is above a threshold. With `beyond_spread`, a value must
// also differ from the first result's by more than their spreads together. Throws UsageError if the
// results cannot be judged, since a metric that was not measured must not pass.
std::vector<std::string> exceeded_thresholds(const Comparison& comparison,
                                             const std::vector<Threshold>& thresholds,
                                             bool beyond_spread = false);

}  // namespace pmuscope

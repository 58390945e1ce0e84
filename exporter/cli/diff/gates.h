#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/diff/comparison.h"

namespace pmuscope {

// One limit of --fail-above.
struct Gate {
  std::string metric;
  double ratio = 1;
};

// Reads "METRIC:RATIO[,...]". Throws UsageError.
std::vector<Gate> parse_gates(std::string_view text);

// A sentence for each result that is above a gate, and with `beyond_spread` also further from the
// first than their spreads together. Throws UsageError if the results cannot be judged: what was
// not measured must not pass.
std::vector<std::string> failed_gates(const Comparison& comparison, const std::vector<Gate>& gates,
                                      bool beyond_spread = false);

}  // namespace pmuscope

#pragma once

#include <string>

#include "cli/diff/comparison.h"

namespace pmuscope {

// Shows the results side by side, lettered from A. If all have operations, also ranks them by cost.
std::string format_diff_table(const Comparison& comparison);

// The same tables in GitHub's Markdown, under a list of `remarks`.
std::string format_diff_markdown(const Comparison& comparison,
                                 const std::vector<std::string>& remarks);

}  // namespace pmuscope

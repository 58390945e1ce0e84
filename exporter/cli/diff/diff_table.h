#pragma once

#include <string>

#include "cli/diff/comparison.h"

namespace pmuscope {

// The results side by side, lettered from A, then ranked by cost if all have operations.
std::string format_diff_table(const Comparison& comparison);

// The same tables in GitHub's Markdown, under a list of `remarks`.
std::string format_diff_markdown(const Comparison& comparison,
                                 const std::vector<std::string>& remarks);

}  // namespace pmuscope

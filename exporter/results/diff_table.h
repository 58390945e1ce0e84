#pragma once

#include <string>

#include "results/comparison.h"

namespace pmuscope {

// The results side by side, lettered from A, then ranked by cost if all have operations.
std::string format_diff_table(const Comparison& comparison);

}  // namespace pmuscope

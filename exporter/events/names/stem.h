#pragma once

#include <string>
#include <string_view>

namespace pmuscope {

// Why pmuscope_node_STEM_total would be a bad metric name; empty if it is a good one.
std::string stem_problem(const std::string& stem);

}  // namespace pmuscope

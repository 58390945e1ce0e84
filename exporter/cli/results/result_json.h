#pragma once

#include <string>
#include <string_view>

#include "cli/results/result.h"

namespace pmuscope {

// Every later release must read what this writes: add keys, and never change what one means.
std::string result_to_json(const StatResult& result);

// Throws UsageError that names the cause.
StatResult result_from_json(std::string_view text);

}  // namespace pmuscope

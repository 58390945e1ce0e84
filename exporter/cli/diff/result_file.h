#pragma once

#include <string>
#include <string_view>

#include "cli/results/result.h"

namespace pmuscope {

// Reads what `pmuscope stat --json` or `perf stat` saved. Throws UsageError that begins with
// file_name and names the cause.
StatResult result_from_text(std::string_view text, const std::string& file_name);

StatResult read_result(const std::string& path);

}  // namespace pmuscope

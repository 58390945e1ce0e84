#pragma once

#include <string_view>

namespace pmuscope {

// For a flag of `perf stat` that `stat` lacks, the nearest way to do the same; otherwise empty.
std::string_view way_for_perfs_flag(std::string_view flag);

}  // namespace pmuscope

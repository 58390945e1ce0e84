#pragma once

#include <string_view>

namespace pmuscope {

// For a flag of `perf stat` that `stat` lacks, returns advice on how to do the same. Returns
// an empty text for any other flag.
std::string_view way_for_perfs_flag(std::string_view flag);

}  // namespace pmuscope

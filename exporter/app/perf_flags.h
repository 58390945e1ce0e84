#pragma once

#include <map>
#include <string>

namespace pmuscope {

// The flags of `perf stat` that `stat` lacks, each with the nearest way to do the same.
std::map<std::string, std::string> flags_that_only_perf_has();

}  // namespace pmuscope

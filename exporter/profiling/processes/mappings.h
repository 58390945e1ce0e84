#pragma once

#include <string_view>
#include <vector>

#include "profiling/stack/samples.h"

namespace pmuscope {

// Memory that no file on disk stands behind, where a JIT compiler puts its code.
bool is_anonymous(const Mapping& mapping);

// The executable mappings in the text of /proc/PID/maps.
std::vector<Mapping> parse_maps(std::string_view text);

}  // namespace pmuscope

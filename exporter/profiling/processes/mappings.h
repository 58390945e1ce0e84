#pragma once

#include <string_view>
#include <vector>

#include "profiling/stack/samples.h"

namespace pmuscope {

// Whether no file on disk backs the mapping. JIT compilers put their code in such memory.
bool is_anonymous(const Mapping& mapping);

// The executable mappings in the text of /proc/PID/maps.
std::vector<Mapping> parse_maps(std::string_view text);

}  // namespace pmuscope

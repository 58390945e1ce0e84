#pragma once

#include <string_view>
#include <vector>

#include "events/plan/source.h"

namespace pmuscope {

// In the order of `pmuscope events`. CPU time is first, and context switches second.
const std::vector<Source>& sources();

// Null if no source has the stem.
const Source* source_with_stem(std::string_view stem);

}  // namespace pmuscope

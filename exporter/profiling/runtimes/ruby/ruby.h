#pragma once

#include "profiling/runtimes/runtime.h"

namespace pmuscope {

// Ruby keeps an array of control frames for each fiber. A frame points to its instruction sequence,
// which has the label and the file, and leads to a method entry, which has the class.
extern const RuntimeSupport kRuby;

}  // namespace pmuscope

#pragma once

#include "profiling/runtimes/runtime.h"

namespace pmuscope {

// HotSpot keeps its frames on the native stack, so the sampler has nothing to walk. Compiled
// code has no frame pointers, but the code cache tells the size of each frame, and its methods.
extern const RuntimeSupport kHotSpot;

}  // namespace pmuscope

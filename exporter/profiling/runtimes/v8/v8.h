#pragma once

#include "profiling/runtimes/runtime.h"

namespace pmuscope {

// V8, the engine of Node, keeps its frames on the native stack, linked by frame pointers. Each
// holds its closure, which the collector may move at any time, so the sampler follows it at once to
// the SharedFunctionInfo, which seldom moves.
extern const RuntimeSupport kV8;

}  // namespace pmuscope

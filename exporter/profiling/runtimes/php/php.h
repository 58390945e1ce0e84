#pragma once

#include "profiling/runtimes/runtime.h"

namespace pmuscope {

// PHP keeps one list of frames, in executor_globals. A frame points to its function and to its
// present instruction.
extern const RuntimeSupport kPhp;

}  // namespace pmuscope

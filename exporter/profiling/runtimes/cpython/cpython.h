#pragma once

#include "profiling/runtimes/runtime.h"

namespace pmuscope {

// CPython keeps a list of frames for each thread. A frame points to its code object, which has the
// name, the file and a table of lines.
extern const RuntimeSupport kCPython;

}  // namespace pmuscope

#pragma once

#include "engine/options.h"

namespace pmuscope {

// Counts a known workload both as serve does and with plain per-task perf events, on each core
// type, and prints the two side by side. Throws Error if they disagree.
void verify_counts(EngineOptions options);

}  // namespace pmuscope

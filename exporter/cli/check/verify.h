#pragma once

#include "counting/engine/options.h"

namespace pmuscope {

// Counts a known workload both as serve does and without BPF, on each core type, and prints the two
// side by side. Throws Error unless every event was compared and agrees.
void verify_counts(EngineOptions options);

}  // namespace pmuscope

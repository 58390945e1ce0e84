#pragma once

#include <vector>

#include "cli/check/verdicts.h"
#include "counting/engine/options.h"

namespace pmuscope {

// Runs the known workload on one of the counted CPUs, and judges each event that the engine counts
// or would count if a counter were free. Throws Error.
std::vector<VerifiedEvent> verify_on_cpu(const EngineOptions& options, const CpuList& counted,
                                         int cpu);

}  // namespace pmuscope

#pragma once

#include "cli/stat/stat_options.h"
#include "counting/engine/options.h"

namespace pmuscope {

// Counts, writes the report, and returns the status to exit with. Of `host` it takes the paths and
// the excluded CPUs. Throws UsageError or Error.
int run_stat(StatOptions options, const EngineOptions& host);

}  // namespace pmuscope

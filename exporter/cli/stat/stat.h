#pragma once

#include "base/host.h"
#include "cli/stat/stat_options.h"

namespace pmuscope {

// Counts, writes the report, and returns the status to exit with. Throws UsageError or Error.
int run_stat(StatOptions options, const Host& host);

}  // namespace pmuscope

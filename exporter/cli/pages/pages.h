#pragma once

#include "cli/target/target.h"
#include "counting/engine/options.h"

namespace pmuscope {

struct PagesOptions {
  Subject subject;
  bool tries = false;
  bool is_agreed = false;
  bool json = false;
};

// Writes the report. Of `host` it takes the paths and the excluded CPUs. Throws UsageError or
// Error.
void run_pages(PagesOptions options, EngineOptions host);

}  // namespace pmuscope

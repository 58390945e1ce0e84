#pragma once

#include "engine/options.h"
#include "subject/subject.h"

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

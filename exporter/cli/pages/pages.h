#pragma once

#include "base/host.h"
#include "cli/target/target.h"

namespace pmuscope {

struct PagesOptions {
  Target target;
  bool try_collapse = false;
  bool assume_yes = false;
  bool json = false;
};

// Writes the report. Throws UsageError or Error.
void run_pages(PagesOptions options, Host host);

}  // namespace pmuscope

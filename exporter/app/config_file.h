#pragma once

#include <string>
#include <vector>

#include "app/command.h"

namespace pmuscope {

// Sets flags from a YAML file whose keys are their long names, written flat (log.level: debug)
// or nested. Throws UsageError with the file and line.
void apply_config_file(const std::string& path, const std::vector<Flag>& flags);

}  // namespace pmuscope

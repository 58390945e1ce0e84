#pragma once

#include <map>
#include <string>
#include <vector>

#include "cli/flags/command.h"

namespace pmuscope {

struct ConfigValue {
  std::string text;
  std::string place;  // "FILE:LINE: KEY"
};

// Reads a YAML file whose keys are the flags' long names, written flat (log.level: debug) or
// nested. Throws UsageError with the file and line.
std::map<const Flag*, ConfigValue> read_config_file(const std::string& path,
                                                    const std::vector<Flag>& flags);

}  // namespace pmuscope

#pragma once

#include <string>
#include <vector>

#include "cli/flags/command.h"

namespace pmuscope {

// Picks the command (the first one if none is named) and sets its flags, from the config file
// and then from the arguments. Returns null if it printed help or the version. Throws UsageError.
const Command* parse_command_line(const std::vector<Command>& commands,
                                  std::vector<std::string> arguments);

}  // namespace pmuscope

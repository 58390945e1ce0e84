#pragma once

#include <string>
#include <vector>

#include "cli/flags/command.h"
#include "cli/flags/shared_flags.h"
#include "cli/target/target.h"

// The flags that stat, hot and pages share.
namespace pmuscope {

// Returns the given flags, then those that name the target, then the host's.
std::vector<Flag> with_target_flags(std::vector<Flag> flags, Target& target, HostOptions& host);

Flag duration_flag(Target& target, const std::string& default_text);

// Splits a list at its commas, and keeps empty items. It also splits at zero bytes, which separate
// the values of a repeated flag.
std::vector<std::string> comma_separated(const std::string& list);

Flag pid_flag(Target& target, const std::string& value_name, const std::string& help);
Flag cgroup_flag(Target& target);

}  // namespace pmuscope

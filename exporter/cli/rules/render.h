#pragma once

#include <map>
#include <string>

#include "cli/rules/settings.h"

namespace pmuscope {

// The rule files and the dashboards, by paths such as "rules/alerts.yaml". They equal what the
// chart's templates/_rules.tpl makes of the same settings.
std::map<std::string, std::string> render_rule_files(const RuleSettings& settings);

}  // namespace pmuscope

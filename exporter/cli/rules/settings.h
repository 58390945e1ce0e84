#pragma once

#include <map>
#include <set>
#include <string>

namespace pmuscope {

using AlertLabels = std::map<std::string, std::string>;

// What the key `rules` of the chart's values can say.
struct RuleSettings {
  // The text of each placeholder, such as "thresholds.walkFactor". Windows are in minutes.
  std::map<std::string, std::string> texts;
  std::set<std::string> disabled;  // alerts and groups
  AlertLabels labels;
  std::map<std::string, AlertLabels> labels_by_alert;
};

// The defaults, overridden by the file at `path` unless the path is empty. Throws UsageError.
RuleSettings read_rule_settings(const std::string& path);

}  // namespace pmuscope

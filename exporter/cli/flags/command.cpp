#include "cli/flags/command.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace pmuscope {

Flag::Setter set_text(std::string& target) {
  return [&target](const std::string& value) { target = value; };
}

Flag::Setter set_switch(bool& target) {
  return [&target](const std::string& value) {
    std::string word;
    set_choice(word, {"true", "false", "on", "off", "yes", "no"})(value);
    target = word == "true" || word == "on" || word == "yes";
  };
}

Flag::Setter set_count(size_t& target, size_t least, size_t most) {
  return [&target, least, most](const std::string& value) {
    const auto count = parse_integer<size_t>(value);
    if (!count || *count < least || *count > most) {
      throw UsageError(fmt::format("'{}' is not a whole number from {} to {}", value, least, most));
    }
    target = *count;
  };
}

Flag::Setter set_choice(std::string& target, const std::vector<std::string>& choices) {
  return [&target, choices](const std::string& value) {
    target = lower_case(value);
    if (std::find(choices.begin(), choices.end(), target) == choices.end()) {
      throw UsageError(fmt::format("'{}' is not one of {}", value, fmt::join(choices, ", ")));
    }
  };
}

}  // namespace pmuscope

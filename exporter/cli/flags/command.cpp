#include "cli/flags/command.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace pmuscope {

size_t parse_count(const std::string& text, size_t least, size_t most) {
  const auto count = parse_integer<size_t>(text);
  if (!count || *count < least || *count > most) {
    throw UsageError(fmt::format("'{}' is not a whole number from {} to {}", text, least, most));
  }
  return *count;
}

std::string parse_choice(const std::string& text, const std::vector<std::string>& choices) {
  if (std::ranges::count(choices, lower_case(text)) == 0) {
    throw UsageError(fmt::format("'{}' is not one of {}", text, fmt::join(choices, ", ")));
  }
  return lower_case(text);
}

Flag::Setter set_text(std::string& target) {
  return [&target](const std::string& value) { target = value; };
}

Flag::Setter set_switch(bool& target) {
  return [&target](const std::string& value) {
    const std::string word = parse_choice(value, {"true", "false", "on", "off", "yes", "no"});
    target = word == "true" || word == "on" || word == "yes";
  };
}

Flag::Setter set_count(size_t& target, size_t least, size_t most) {
  return [=, &target](const std::string& value) { target = parse_count(value, least, most); };
}

Flag::Setter set_choice(std::string& target, const std::vector<std::string>& choices) {
  return [=, &target](const std::string& value) { target = parse_choice(value, choices); };
}

}  // namespace pmuscope

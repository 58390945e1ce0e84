#include "workloads/programs/program_rule.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/error.h"

namespace pmuscope {
namespace {

Pattern pattern_of_rule(const std::string& rule) {
  const size_t at = rule.find('=');
  if (at == 0 || at >= rule.size() - 1) {
    throw UsageError(
        fmt::format("'{}' is not NAME=REGEX; write one like 'worker-$1=--queue (\\w+)'", rule));
  }
  return Pattern(rule.substr(at + 1), Pattern::BracketEscapes::kAllowed);
}

// Takes what follows a $: the 1 of $1, or the queue of $queue or ${queue}.
std::string take_reference(std::string_view& name) {
  const bool has_braces = name.starts_with('{') && name.find('}') != name.npos;
  const auto is_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::string reference(
      name.begin() + (has_braces ? 1 : 0),
      has_braces ? std::ranges::find(name, '}') : std::ranges::find_if_not(name, is_word));
  name.remove_prefix(reference.size() + (has_braces ? 2 : 0));
  return reference;
}

}  // namespace

ProgramRule::ProgramRule(const std::string& rule) : name_(1), pattern_(pattern_of_rule(rule)) {
  const std::string_view name = std::string_view(rule).substr(0, rule.find('='));
  if (name.find("{{") != name.npos) {
    throw UsageError(fmt::format(
        "the name '{}' is a Go template; write ${{x}} for {{{{.Matches.x}}}}, and capture the rest",
        name));
  }
  for (std::string_view rest = name; !rest.empty();) {
    const char c = rest.front();
    const bool is_dollar = rest.starts_with("$$");
    rest.remove_prefix(is_dollar ? 2 : 1);
    if (c != '$' || is_dollar) {
      name_.back().text += c;
      continue;
    }
    const std::string reference = take_reference(rest);
    const std::optional<size_t> group = pattern_.group_index(reference);
    if (!group) {
      throw UsageError(fmt::format(
          "the name '{}' uses the group '{}', which the expression lacks; write ${{1}} for the "
          "first group, and $$ for a $",
          name, reference));
    }
    name_.back().group = group;
    name_.emplace_back();
  }
}

std::string ProgramRule::text_of(std::span<const std::string_view> arguments) {
  std::string text;
  for (const std::string_view argument : arguments) {
    if (text.size() >= kMaxTextBytes) break;
    (text += argument.substr(0, kMaxArgumentBytes)) += ' ';
  }
  text.resize(std::min(text.find_last_not_of(' ') + 1, kMaxTextBytes));
  return text;
}

std::optional<std::string> ProgramRule::name_for(const std::string& text) const {
  const std::vector<std::string_view> captures = pattern_.captures_in(text);
  if (captures.empty()) return std::nullopt;
  std::string name;
  for (const Piece& piece : name_) {
    name += piece.text;
    if (piece.group) name += captures.at(*piece.group);
  }
  return name;
}

}  // namespace pmuscope

#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/pattern.h"

namespace pmuscope {

// One --process.name rule.
class ProgramRule {
 public:
  // A match takes time in proportion to the text, so the text is cut. Each argument is cut too, so
  // that a rule can still see what follows a long class path.
  static constexpr size_t kMaxArgumentBytes = 256;
  static constexpr size_t kMaxTextBytes = 4096;

  // Reads NAME=REGEX. Throws UsageError.
  explicit ProgramRule(const std::string& rule);

  // What rules are matched against: the arguments with spaces between them, within the limits.
  static std::string text_of(std::span<const std::string_view> arguments);

  // NAME with its captures filled in; nothing if the rule does not match.
  std::optional<std::string> name_for(const std::string& text) const;

 private:
  struct Piece {
    std::string text;
    std::optional<size_t> group;  // follows the text
  };

  std::vector<Piece> name_;
  Pattern pattern_;
};

}  // namespace pmuscope

#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/pattern.h"
#include "workloads/programs/program_regex.h"

namespace pmuscope {

// One --process.name rule. Each thread needs a copy of its own.
class ProgramRule {
 public:
  // The time of a match can grow with the square of the text. Cutting each argument keeps what
  // follows a long class path in sight.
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

  ProgramRule(std::string_view name, const PosixRegex& regex);

  std::vector<Piece> name_;
  mutable Pattern pattern_;
  mutable size_t matched_bytes_ = 0;  // since the pattern was compiled
};

}  // namespace pmuscope

#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace pmuscope {

// A regular expression in RE2's syntax. Matching takes time linear in the text, so the text may be
// untrusted. The text is read as bytes and need not be UTF-8, `.` matches any byte, and the longest
// of the leftmost matches wins. Threads may share a Pattern.
class Pattern {
 public:
  // Between brackets, a backslash is an escape to RE2 and an ordinary character to grep -E. The
  // paths of systemd's cgroups contain backslashes, so the two would select different cgroups.
  // kRefused accepts only [\\], which means the same to both.
  enum class BracketEscapes { kRefused, kAllowed };

  // Throws UsageError.
  explicit Pattern(const std::string& regex, BracketEscapes escapes = BracketEscapes::kRefused);

  bool found_in(std::string_view text) const;
  bool matches_all_of(std::string_view text) const;

  // The whole match, then each group's part of it. Empty if there is no match.
  std::vector<std::string_view> captures_in(std::string_view text) const;

  // The index in captures_in() of the group that has this number or name.
  std::optional<size_t> group_index(const std::string& number_or_name) const;

 private:
  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace pmuscope

#pragma once

#include <regex.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace pmuscope {

// A POSIX extended regular expression that may match anywhere in a text.
class Pattern {
 public:
  enum Syntax { kWithCaptures = REG_EXTENDED, kPlain = REG_EXTENDED | REG_NOSUB };

  explicit Pattern(const std::string& text, Syntax syntax = kPlain);  // throws UsageError
  bool found_in(const std::string& text) const;

  // The match and then each group's part of it; none if there is no match. Needs kWithCaptures.
  std::vector<std::string_view> captures_in(const std::string& text) const;

  // Frees what matching has cached.
  void compile_again();

 private:
  std::string text_;
  Syntax syntax_;
  std::shared_ptr<regex_t> compiled_;
};

}  // namespace pmuscope

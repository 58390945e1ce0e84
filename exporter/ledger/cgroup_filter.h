#pragma once

#include <regex.h>

#include <memory>
#include <optional>
#include <string>

namespace pmuscope {

// A POSIX extended regular expression that may match anywhere in a path.
class Pattern {
 public:
  explicit Pattern(const std::string& text);  // throws UsageError
  bool found_in(const std::string& path) const;

 private:
  std::shared_ptr<regex_t> compiled_;
};

struct CgroupFilter {
  std::optional<Pattern> include;
  std::optional<Pattern> exclude;
  std::optional<size_t> depth;

  // The path itself if it is exported, else its nearest exported ancestor. The root always is.
  std::string exported_path(std::string path) const;
};

}  // namespace pmuscope

#pragma once

#include <optional>
#include <string>

#include "base/pattern.h"

namespace pmuscope {

struct CgroupFilter {
  std::optional<Pattern> include;
  std::optional<Pattern> exclude;
  std::optional<size_t> depth;

  // The path itself if it is exported, else its nearest exported ancestor. The root always is.
  std::string exported_path(std::string path) const;
};

}  // namespace pmuscope

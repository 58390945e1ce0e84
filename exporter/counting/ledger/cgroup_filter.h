#pragma once

#include <optional>
#include <string>

#include "base/pattern.h"

namespace pmuscope {

struct CgroupFilter {
  std::optional<Pattern> include;
  std::optional<Pattern> exclude;
  std::optional<size_t> depth;

  // Returns the path itself if the filter passes it, or else the nearest ancestor that the filter
  // passes. The root always passes.
  std::string exported_path(std::string path) const;
};

}  // namespace pmuscope

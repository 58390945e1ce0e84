#pragma once

#include <algorithm>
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
  std::string exported_path(std::string path) const {
    auto level = static_cast<size_t>(std::count(path.begin(), path.end(), '/'));
    for (; path.size() > 1; --level) {
      if (level <= depth.value_or(level) && (!include || include->found_in(path)) &&
          !(exclude && exclude->found_in(path))) {
        return path;
      }
      path.erase(path.rfind('/'));
    }
    return "/";
  }
};

}  // namespace pmuscope

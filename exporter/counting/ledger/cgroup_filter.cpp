#include "counting/ledger/cgroup_filter.h"

#include <algorithm>

namespace pmuscope {

std::string CgroupFilter::exported_path(std::string path) const {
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

}  // namespace pmuscope

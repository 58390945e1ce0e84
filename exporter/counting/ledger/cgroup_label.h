#pragma once

#include <cstddef>
#include <string>

namespace pmuscope {

constexpr size_t kMaxCgroupLabelBytes = 1024;

// A cgroup's path as it is exported.
struct CgroupLabel {
  // A path that is too long is truncated, and ends in "..." and a hash of the whole.
  explicit CgroupLabel(const std::string& path);

  // The path to look up in cgroupfs. A truncated path will not be found there.
  const std::string& path() const { return raw_path.empty() ? text : raw_path; }

  std::string text;      // valid UTF-8
  std::string raw_path;  // empty unless the path is short, and differs from the text
};

}  // namespace pmuscope

#include "counting/ledger/cgroup_label.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "base/text.h"

namespace pmuscope {
namespace {

// FNV-1a, since a label must not change with the standard library.
uint64_t stable_hash(const std::string& text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : text) hash = (hash ^ static_cast<uint8_t>(byte)) * 0x100000001b3;
  return hash;
}

}  // namespace

// Replacing invalid UTF-8 is slow, so only the part of the path that fits in a label is checked.
CgroupLabel::CgroupLabel(const std::string& path)
    : text(valid_utf8(std::string_view(path).substr(0, kMaxCgroupLabelBytes))) {
  if (std::max(path.size(), text.size()) > kMaxCgroupLabelBytes) {
    const std::string ending = fmt::format("...{:016x}", stable_hash(path));
    size_t kept = std::min(text.size(), kMaxCgroupLabelBytes - ending.size());
    while ((text[kept] & 0xc0) == 0x80) --kept;  // do not split a UTF-8 character
    text = text.substr(0, kept) + ending;
    text.shrink_to_fit();
  }
  if (text != path && path.size() <= kMaxCgroupLabelBytes) raw_path = path;
}

}  // namespace pmuscope

#include "server/http/watched_files.h"

#include <algorithm>

#include "base/error.h"
#include "base/file.h"

namespace pmuscope {
namespace {

constexpr size_t kMaxWebFileBytes = 1 << 20;

std::optional<std::string> content_of(const std::string& path) {
  try {
    return read_regular_file(path, kMaxWebFileBytes);
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

}  // namespace

std::string WatchedFiles::read(const std::string& path) {
  std::optional<std::string>& content = contents_[path];
  content = reader_(path, kMaxWebFileBytes);
  return *content;
}

bool WatchedFiles::changed() const {
  return std::ranges::any_of(
      contents_, [](const auto& file) { return content_of(file.first) != file.second; });
}

}  // namespace pmuscope

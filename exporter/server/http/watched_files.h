#pragma once

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/file.h"

namespace pmuscope {

// Reads files and remembers what they held, to tell when they must be read again.
class WatchedFiles {
 public:
  using Reader = std::string (*)(const std::string& path, size_t max_bytes);

  explicit WatchedFiles(Reader reader) : reader_(reader) {}

  // Throws UsageError. A file that cannot be read is still watched.
  std::string read(const std::string& path) {
    std::optional<std::string>& content = contents_[path];
    content = reader_(path, kMaxBytes);
    return *content;
  }

  // Never blocks.
  bool changed() const {
    return std::ranges::any_of(
        contents_, [](const auto& file) { return content_of(file.first) != file.second; });
  }

 private:
  static constexpr size_t kMaxBytes = 1 << 20;

  static std::optional<std::string> content_of(const std::string& path) {
    try {
      return read_regular_file(path, kMaxBytes);
    } catch (const UsageError&) {
      return std::nullopt;
    }
  }

  Reader reader_;
  std::map<std::string, std::optional<std::string>> contents_;  // nothing if unreadable
};

}  // namespace pmuscope

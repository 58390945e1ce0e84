#pragma once

#include <map>
#include <optional>
#include <string>

namespace pmuscope {

// Reads files and remembers what they held, to tell when they must be read again.
class WatchedFiles {
 public:
  using Reader = std::string (*)(const std::string& path, size_t max_bytes);

  explicit WatchedFiles(Reader reader) : reader_(reader) {}

  std::string read(const std::string& path);  // throws UsageError
  bool changed() const;                       // never blocks

 private:
  Reader reader_;
  std::map<std::string, std::optional<std::string>> contents_;  // nothing if unreadable
};

}  // namespace pmuscope

#pragma once

#include <string>
#include <string_view>

namespace pmuscope::test {

// A directory that is removed with all it holds.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  ~TempDir();

  const std::string& path() const { return path_; }

  // Writes a file and its parent directories. Returns its full path.
  std::string write(const std::string& relative_path, std::string_view content) const;

 private:
  std::string path_;
};

}  // namespace pmuscope::test

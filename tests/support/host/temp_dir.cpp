#include "support/host/temp_dir.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/error.h"

namespace pmuscope::test {

TempDir::TempDir() : path_(std::filesystem::temp_directory_path() / "pmuscope-test-XXXXXX") {
  if (::mkdtemp(path_.data()) == nullptr) throw system_failure("make " + path_, errno);
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TempDir::write(const std::string& relative_path, std::string_view content) const {
  const std::filesystem::path file = std::filesystem::path(path_) / relative_path;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

}  // namespace pmuscope::test

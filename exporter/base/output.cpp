#include "base/output.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <cerrno>
#include <optional>

#include "base/error.h"
#include "base/text.h"

namespace pmuscope {
namespace {

bool is_open_as(const struct stat& file, int descriptor) {
  struct stat open {};
  return ::fstat(descriptor, &open) == 0 && !S_ISCHR(open.st_mode) && open.st_dev == file.st_dev &&
         open.st_ino == file.st_ino;
}

// Opening a standard stream's file again would write over what it holds.
std::optional<int> stream_named(const std::string& path) {
  if (path == "-" || path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  struct stat file {};
  if (::stat(path.c_str(), &file) != 0) return std::nullopt;
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    if (is_open_as(file, stream)) return stream;
  }
  return std::nullopt;
}

}  // namespace

Output::Output(int stream, const std::string& path) : stream_(stream) {
  if (path.empty()) return;
  if (const std::optional<int> named = stream_named(path)) {
    stream_ = *named;
    return;
  }
  path_ = path;
  struct stat status {};
  created_ = ::lstat(path.c_str(), &status) != 0;
  file_ = Fd(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY, 0666));
  if (!file_) throw system_failure("write " + path, errno, "check the directory and its mode");
}

Output::~Output() {
  if (created_ && !written_) ::unlink(path_.c_str());
}

bool Output::shares_file_with(const Output& other) const {
  struct stat file {};
  return ::fstat(descriptor(), &file) == 0 && is_open_as(file, other.descriptor());
}

void Output::write(std::string_view text) {
  const auto failure = [&] {
    return system_failure("write " + (file_ ? path_ : "the report"), errno);
  };
  // A pipe or a terminal cannot be truncated.
  if (file_ && !written_ && ::ftruncate(file_.get(), 0) != 0 && errno != EINVAL) throw failure();
  while (!text.empty()) {
    const ssize_t size = TEMP_FAILURE_RETRY(::write(descriptor(), text.data(), text.size()));
    if (size < 0) throw failure();
    text.remove_prefix(static_cast<size_t>(size));
  }
  written_ = true;
}

void tell_user(std::string_view message) {
  fmt::print(stderr, "pmuscope: {}\n", printable(message));
}

}  // namespace pmuscope

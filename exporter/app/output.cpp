#include "app/output.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <cerrno>

#include "base/error.h"
#include "base/text.h"

namespace pmuscope {

Output::Output(int stream, const std::string& path)
    : stream_(path == "-" || path == "/dev/stdout" ? STDOUT_FILENO : stream) {
  if (path.empty() || path == "-" || path == "/dev/stdout") return;
  path_ = path;
  struct stat status {};
  created_ = ::lstat(path.c_str(), &status) != 0;
  file_ = Fd(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY, 0666));
  if (!file_) throw system_failure("write " + path, errno, "check the directory and its mode");
}

Output::~Output() {
  if (created_ && !written_) ::unlink(path_.c_str());
}

void Output::write(std::string_view text) {
  const auto failure = [&] {
    return system_failure("write " + (file_ ? path_ : "the report"), errno);
  };
  // A pipe or a terminal cannot be truncated.
  if (file_ && !written_ && ::ftruncate(file_.get(), 0) != 0 && errno != EINVAL) throw failure();
  while (!text.empty()) {
    const ssize_t size =
        TEMP_FAILURE_RETRY(::write(file_ ? file_.get() : stream_, text.data(), text.size()));
    if (size < 0) throw failure();
    text.remove_prefix(static_cast<size_t>(size));
  }
  written_ = true;
}

void tell_user(std::string_view message) {
  fmt::print(stderr, "pmuscope: {}\n", printable(message));
}

}  // namespace pmuscope

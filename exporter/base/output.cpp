#include "base/output.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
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

// The standard stream that the path refers to, if any. Opening that file a second time would
// overwrite what the stream has written.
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

bool is_lack_of_room(int error) { return error == ENOSPC || error == EDQUOT || error == EFBIG; }

}  // namespace

bool write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t size = TEMP_FAILURE_RETRY(::write(descriptor, text.data(), text.size()));
    if (size <= 0) return false;
    text.remove_prefix(static_cast<size_t>(size));
  }
  return true;
}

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
  std::error_code unknown;
  if (std::filesystem::is_regular_file(path, unknown))
    real_path_ = std::filesystem::canonical(path, unknown);
}

Output::~Output() {
  if (created_ && !written_) ::unlink(path_.c_str());
}

bool Output::shares_file_with(const Output& other) const {
  struct stat file {};
  return ::fstat(descriptor(), &file) == 0 && is_open_as(file, other.descriptor());
}

// Writes a temporary file and renames it over the old one. Returns false if that is not possible:
// the old file has hard links, is a mount point, has an owner that we cannot set, or is in a
// directory that we cannot write.
bool Output::replace_file(std::string_view text) {
  struct stat old {};
  if (::fstat(file_.get(), &old) != 0 || old.st_nlink > 1) return false;
  std::string name = std::filesystem::path(real_path_).replace_filename(".pmuscope-XXXXXX");
  Fd fresh(::mkostemp(name.data(), O_CLOEXEC));
  if (!fresh) return false;
  if (::fchown(fresh.get(), old.st_uid, old.st_gid) == 0 &&
      ::fchmod(fresh.get(), old.st_mode & ACCESSPERMS) == 0 && write_all(fresh.get(), text) &&
      ::fsync(fresh.get()) == 0 && ::rename(name.c_str(), real_path_.c_str()) == 0) {
    file_ = std::move(fresh);
    return true;
  }
  const int error = errno;
  ::unlink(name.c_str());
  if (is_lack_of_room(error) || error == EIO) throw system_failure("write " + path_, error);
  return false;
}

// Reserves the space first, so that a full disk leaves the old content intact.
void Output::overwrite_file(std::string_view text) {
  const auto size = static_cast<off_t>(text.size());
  if ((::fallocate(file_.get(), FALLOC_FL_KEEP_SIZE, 0, size) != 0 && is_lack_of_room(errno)) ||
      !write_all(file_.get(), text) || ::ftruncate(file_.get(), size) != 0) {
    throw system_failure("write " + path_, errno);
  }
}

void Output::write(std::string_view text) {
  if (!real_path_.empty() && !written_) {
    if (!replace_file(text)) overwrite_file(text);
  } else if (!write_all(descriptor(), text)) {
    throw system_failure("write " + (file_ ? path_ : "the report"), errno);
  }
  written_ = true;
}

void Output::write_or_show(std::string_view text) {
  try {
    write(text);
  } catch (const Error& error) {
    if (!file_ || !write_all(stream_, text)) throw;
    throw Error(fmt::format("{}; the result went to standard {} instead", error.what(),
                            stream_ == STDOUT_FILENO ? "output" : "error"));
  }
}

void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // Standard output is opened read-only, so writing a result still fails. O_CLOEXEC keeps the
    // stream closed for a command that we run.
    const int mode = stream == STDERR_FILENO ? O_WRONLY : O_RDONLY;
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", mode | O_CLOEXEC);
  }
}

void tell_user(std::string_view message) {
  std::fputs(fmt::format("pmuscope: {}\n", printable(message)).c_str(), stderr);
}

}  // namespace pmuscope

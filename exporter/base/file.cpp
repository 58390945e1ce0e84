#include "base/file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>

#include "base/error.h"
#include "base/fd.h"
#include "base/text.h"

namespace pmuscope {
namespace {

// With these flags, opening or reading a FIFO or a terminal does not block.
constexpr int kWithoutWaiting = O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY;

// Returns 0 or an errno: EFBIG past max_bytes, and open()'s errno if `fd` is not valid.
int read_into(const Fd& fd, size_t max_bytes, std::string& text) {
  if (!fd) return errno;
  std::array<char, 8192> buffer;
  while (text.size() <= max_bytes) {
    const ssize_t size = TEMP_FAILURE_RETRY(::read(fd.get(), buffer.data(), buffer.size()));
    if (size < 0) return errno;
    if (size == 0) return 0;
    text.append(buffer.data(), static_cast<size_t>(size));
  }
  return EFBIG;
}

std::string read_or_refuse(const Fd& fd, const std::string& path, size_t max_bytes) {
  std::string text;
  const int error = read_into(fd, max_bytes, text);
  if (error == EFBIG) {
    throw UsageError(
        fmt::format("{}: larger than the limit of {} MiB; check that it is the right file", path,
                    static_cast<double>(max_bytes) / (1 << 20)));
  }
  if (error != 0) {
    throw UsageError(system_failure("read " + path, error, "check the path and its mode").what());
  }
  return text;
}

}  // namespace

std::optional<std::string> read_kernel_file(const std::string& path) {
  constexpr size_t kMaxBytes = 64 << 20;
  std::string text;
  if (read_into(Fd(::open(path.c_str(), kWithoutWaiting)), kMaxBytes, text) != 0)
    return std::nullopt;
  text.erase(text.find_last_not_of(" \t\n") + 1);
  return text;
}

std::string read_stat_field(const std::string& directory, StatField field) {
  const std::string text = read_kernel_file(directory + "/stat").value_or("");
  // PID (NAME) STATE ... The name may hold any character, so fields are counted from its end.
  const auto fields = split(std::string_view(text).substr(text.rfind(')') + 1), ' ');
  const size_t index = static_cast<size_t>(field) - static_cast<size_t>(StatField::kState);
  return index < fields.size() ? std::string(fields[index]) : "";
}

std::vector<std::string> directory_names(const std::string& directory) {
  std::vector<std::string> names;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(directory, missing)) {
    names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

std::string read_user_file(const std::string& path, size_t max_bytes) {
  return read_or_refuse(Fd(::open(path.c_str(), O_RDONLY | O_CLOEXEC)), path, max_bytes);
}

std::string read_regular_file(const std::string& path, size_t max_bytes) {
  const Fd fd(::open(path.c_str(), kWithoutWaiting));
  struct stat status {};
  if (fd && ::fstat(fd.get(), &status) == 0 && !S_ISREG(status.st_mode)) {
    throw UsageError(path + " is not a regular file; put one in its place");
  }
  return read_or_refuse(fd, path, max_bytes);
}

void require_descriptors(size_t needed) {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  if (limit.rlim_max < needed) {
    throw Error(fmt::format(
        "{} file descriptors are needed and the hard limit is {}; raise it with `ulimit -n {}` "
        "or systemd's LimitNOFILE",
        needed, limit.rlim_max, needed));
  }
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace pmuscope

#include "profiling/symbols/untrusted_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/openat2.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <algorithm>
#include <ratio>

#include "base/duration.h"

namespace pmuscope {
namespace {

Fd reopen_if_regular(const Fd& located) {
  struct stat status {};
  if (::fstat(located.get(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  return Fd(::open(fmt::format("/proc/self/fd/{}", located.get()).c_str(),
                   O_RDONLY | O_NONBLOCK | O_CLOEXEC));
}

}  // namespace

Fd open_in_root(const Fd& root, const std::string& path, LastLink last) {
  open_how how{.flags = O_PATH | O_CLOEXEC | (last == LastLink::kRefuse ? O_NOFOLLOW : 0U),
               .resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS};
  return reopen_if_regular(
      Fd(static_cast<int>(::syscall(SYS_openat2, root.get(), path.c_str(), &how, sizeof(how)))));
}

Fd open_proc_link(const std::string& path) {
  return reopen_if_regular(Fd(::open(path.c_str(), O_PATH | O_CLOEXEC)));
}

Fd file_holding(std::string_view content) {
  Fd file(::memfd_create("pmuscope", MFD_CLOEXEC));
  if (::write(file.get(), content.data(), content.size()) != std::ssize(content)) return {};
  return file;
}

FileFacts facts_of(const Fd& file) {
  struct stat status {};
  if (::fstat(file.get(), &status) != 0) return {};
  const auto seconds = std::clamp<int64_t>(status.st_mtim.tv_sec, 0, UINT32_MAX);
  return {static_cast<uint64_t>(status.st_size), status.st_ino, status.st_uid,
          seconds * std::nano::den + status.st_mtim.tv_nsec};
}

int64_t unix_ns_at(uint64_t time_ns) {
  const Duration now = std::chrono::system_clock::now().time_since_epoch();
  return now.count() + static_cast<int64_t>(time_ns - monotonic_ns());
}

std::string read_at(const Fd& file, uint64_t offset, uint64_t size) {
  // Reading no more than the stated size keeps us out of procfs, whose files state 0 and can block.
  const uint64_t end = facts_of(file).size;
  if (offset >= end) return {};
  std::string content(std::min(size, end - offset), '\0');
  const ssize_t got =
      ::pread(file.get(), content.data(), content.size(), static_cast<off_t>(offset));
  content.resize(static_cast<size_t>(std::max<ssize_t>(got, 0)));
  return content;
}

}  // namespace pmuscope

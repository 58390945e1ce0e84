#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/fd.h"

// Opening files whose names and content the profiled program controls. Only regular files are ever
// opened for reading: opening a FIFO would block, and opening a device can act on it.
namespace pmuscope {

enum class LastLink { kRefuse, kFollow };

// Resolves the path as if `root` were the root directory, so no link leads out of it. Empty on
// failure.
Fd open_in_root(const Fd& root, const std::string& path, LastLink last = LastLink::kRefuse);

// Opens the file behind a link that the kernel keeps in /proc. Empty on failure.
Fd open_proc_link(const std::string& path);

// Creates a file in memory with this content.
Fd file_holding(std::string_view content);

struct FileFacts {
  uint64_t size = 0;
  uint64_t inode = 0;
  uint32_t owner = 0;
  int64_t written_unix_ns = 0;

  // Whether the file was written between the two calls of facts_of().
  bool differs_from(const FileFacts& other) const {
    return size != other.size || written_unix_ns != other.written_unix_ns;
  }
};
FileFacts facts_of(const Fd& file);

// Converts a CLOCK_MONOTONIC time, so that it can be compared with a file's timestamp.
int64_t unix_ns_at(uint64_t time_ns);

// Reads at most `size` bytes.
std::string read_at(const Fd& file, uint64_t offset, uint64_t size);

}  // namespace pmuscope

#pragma once

#include <cstdint>
#include <string>

#include "base/fd.h"

// Opening files whose names and content the profiled program controls. Only regular files are ever
// opened for reading: opening a FIFO would block, and opening a device can act on it.
namespace pmuscope {

// Resolves the path as if `root` were the root directory, so no link leads out of it. The last
// part must not be a link. Empty on failure.
Fd open_in_root(const Fd& root, const std::string& path);

// Opens the file behind a link that the kernel keeps in /proc. Empty on failure.
Fd open_proc_link(const std::string& path);

struct FileFacts {
  uint64_t size = 0;
  uint64_t inode = 0;
  uint32_t owner = 0;
};
FileFacts facts_of(const Fd& file);

// At most `size` bytes from the start.
std::string read_start(const Fd& file, uint64_t size);

}  // namespace pmuscope

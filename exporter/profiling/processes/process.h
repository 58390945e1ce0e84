#pragma once

#include <cstdint>
#include <memory>

#include "base/fd.h"
#include "profiling/processes/file_access.h"
#include "profiling/runtimes/runtime.h"
#include "profiling/stack/samples.h"
#include "profiling/symbols/code_file.h"

namespace pmuscope {

// A forked process inherits JIT code. Its symbols are looked for in this many generations.
constexpr int kMaxJitAncestors = 8;

// Decides which files a process may read. It comes from /proc, and is never guessed from a parent.
struct FileAccess {
  std::shared_ptr<const Root> root;
  FileUser user;
};

// What is kept of a sampled process up to its next exec, so that its code can be symbolized after
// the process and its container have gone.
struct Process {
  ProcessIdentity identity;
  uint32_t uid = 0;
  bool was_denied = false;  // we lack the right to look into the process
  bool has_maps = false;    // /proc/PID/maps has been read
  std::shared_ptr<const Root> root;
  std::shared_ptr<const FileAccess> access;  // null unless it was asked for and found
  std::shared_ptr<Process> forked_from;      // the parent, whose JIT code this process has too
  ProcessRuntimes runtimes;
  Fd memory;  // /proc/PID/mem, for disassembling JIT code
};

}  // namespace pmuscope

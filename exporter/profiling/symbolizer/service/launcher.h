#pragma once

#include <sys/types.h>

#include "base/fd.h"

namespace pmuscope {

// A child process, pmuscope-keeper, whose only job is to start the symbolizer's process. It keeps
// the capabilities that the symbolizer needs, so that the server can give them up.
class SymbolizerLauncher {
 public:
  // Call it before any thread is made, and before anything is opened. Throws Error.
  SymbolizerLauncher();
  SymbolizerLauncher(const SymbolizerLauncher&) = delete;
  ~SymbolizerLauncher();

  // Kills the previous symbolizer, and returns a socket to a new one. Throws Error.
  Fd start(int ring_fd) const;

 private:
  Fd control_;
  pid_t pid_ = 0;
};

}  // namespace pmuscope

#pragma once

#include <sys/types.h>

#include "base/fd.h"

namespace pmuscope {

// A child process that does nothing but start readers of stacks. It keeps the capabilities that
// they need, so that the server can give those up.
class ReaderKeeper {
 public:
  // Call it before any thread is made, and before anything is opened. Throws Error.
  ReaderKeeper();
  ReaderKeeper(const ReaderKeeper&) = delete;
  ~ReaderKeeper();

  // Ends the last reader, and returns a socket to a new one. Throws Error.
  Fd start_reader(int ring_fd) const;

 private:
  Fd control_;
  pid_t pid_ = 0;
};

}  // namespace pmuscope

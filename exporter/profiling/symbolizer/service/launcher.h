#pragma once

#include <sys/types.h>

#include "base/fd.h"
#include "profiling/stack/own_code.h"

namespace pmuscope {

// A child process, pmuscope-keeper, whose only job is to start the symbolizer and its broker. It
// keeps the capabilities that the broker needs, so that the server can give them up. The server
// could not start another, so the keeper has a copy of itself, pmuscope-spare, that takes over if
// it dies or hangs.
class SymbolizerLauncher {
 public:
  // Call it before any thread is made, and before anything is opened. Throws Error.
  explicit SymbolizerLauncher(const OwnRules& own);
  SymbolizerLauncher(const SymbolizerLauncher&) = delete;
  ~SymbolizerLauncher();

  // Kills the previous symbolizer and broker, and returns a socket to a new symbolizer. The
  // arguments are the sampler's rings and its table of walks. Throws Error.
  Fd start(int samples_fd, int notices_fd, int walks_fd) const;

  // False once the keeper and its spare have both been killed. Only a restart can mend that.
  bool is_alive() const;

 private:
  Fd control_;
  pid_t pid_ = 0;
};

}  // namespace pmuscope

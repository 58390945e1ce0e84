#pragma once

#include <sys/resource.h>

#include <csignal>
#include <optional>

#include "base/fd.h"

namespace pmuscope {

// Turns SIGINT, SIGTERM and SIGHUP into a descriptor to poll. Construct it before starting any
// thread, so that every thread blocks those signals.
class Interrupts {
 public:
  struct Signal {
    int number = 0;
    bool from_terminal = false;  // if so, the whole foreground process group got it
  };

  Interrupts();
  Interrupts(const Interrupts&) = delete;
  ~Interrupts();

  int fd() const { return fd_.get(); }
  std::optional<Signal> take() const;

  // Gives a forked child the signal mask and descriptor limit that this program was started with.
  void restore_in_child() const;

 private:
  sigset_t original_mask_{};
  rlimit original_descriptors_{};
  Fd fd_;
};

}  // namespace pmuscope

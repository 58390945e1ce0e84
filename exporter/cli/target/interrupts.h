#pragma once

#include <sys/resource.h>

#include <csignal>
#include <optional>

#include "base/fd.h"

namespace pmuscope {

// Turns SIGINT, SIGTERM and SIGHUP into something to poll. Make it before any thread.
class Interrupts {
 public:
  struct Signal {
    int number = 0;
    bool from_terminal = false;  // so the whole foreground process group has it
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

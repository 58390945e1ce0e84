#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/fd.h"

namespace pmuscope {

// A whole number from 1 to 1e18, such as 500 or 1e6. Throws UsageError.
double parse_ops(std::string_view text);

// The two pipes of perf's --control: one brings commands, and the other says that each is done.
class ControlChannel {
 public:
  // "fifo:CONTROL[,ACK]" or "fd:CONTROL[,ACK]". Throws UsageError.
  explicit ControlChannel(std::string_view flag);

  // Makes two FIFOs, and names them in the environment. Make it before any thread. Throws Error.
  ControlChannel();

  ControlChannel(const ControlChannel&) = delete;
  ~ControlChannel();

  // To poll. Negative once its last writer has gone.
  int fd() const { return control_.get(); }

  // Passes on each command that has arrived, and acknowledges it.
  void serve(const std::function<void(std::string_view)>& obey);

  // An answer that the last run did not read would let the next one go on too early.
  void forget_answers();

 private:
  Fd control_;
  Fd ack_;
  std::string directory_;  // of our own FIFOs
  std::string unfinished_;
};

}  // namespace pmuscope

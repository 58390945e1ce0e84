#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/fd.h"

namespace pmuscope {

// Parses a number of operations: a whole number from 1 to 1e18, such as 500 or 1e6. Throws
// UsageError.
double parse_ops(std::string_view text);

// The two pipes of perf's --control: one brings commands, and the other acknowledges them.
class ControlChannel {
 public:
  // "fifo:CONTROL[,ACK]" or "fd:CONTROL[,ACK]". Throws UsageError.
  explicit ControlChannel(std::string_view flag);

  // For --marked: makes two FIFOs, and puts their paths in the environment. That is safe only
  // before any thread has started. Throws Error.
  ControlChannel();

  ControlChannel(const ControlChannel&) = delete;
  ~ControlChannel();

  // The descriptor to poll for commands. It is negative once the last writer has closed the pipe.
  int fd() const { return control_.get(); }

  // Passes on each command that has arrived, and acknowledges it.
  void serve(const std::function<void(std::string_view)>& obey);

  // Discards acknowledgements that the last run did not read. The next run would take them for its
  // own, and go on too early.
  void forget_answers();

 private:
  Fd control_;
  Fd ack_;
  std::string directory_;   // holds the FIFOs of --marked
  std::string unfinished_;  // a command whose line has not ended yet
};

}  // namespace pmuscope

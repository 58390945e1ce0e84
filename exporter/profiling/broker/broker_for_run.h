#pragma once

#include <sys/types.h>

#include <vector>

#include "base/fd.h"
#include "profiling/broker/broker.h"

namespace pmuscope {

// The broker's process for one run of `hot`. This process reads the kernel's reports, and tells the
// broker of them before it tells the symbolizer.
class BrokerForRun {
 public:
  // Call it only while the program has one thread. Throws Error.
  explicit BrokerForRun(bool annotates);
  BrokerForRun(const BrokerForRun&) = delete;
  ~BrokerForRun();

  pid_t pid() const { return pid_; }

  // The symbolizer's end of the socket. There is only one.
  Fd take_socket() { return std::move(socket_); }

  void share_walks(int walks_fd) const;
  void note_sampled(const SampledProcess& process) const;
  void note_changes(const std::vector<MemoryChange>& changes) const;

 private:
  Fd socket_;
  Fd notices_;
  pid_t pid_ = 0;
};

}  // namespace pmuscope

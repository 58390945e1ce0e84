#pragma once

#include <atomic>
#include <functional>
#include <thread>

#include "base/duration.h"
#include "base/fd.h"

namespace pmuscope {

// A thread that runs one step of a control loop whenever that is due. If a step throws, the error
// is logged once and the step is tried again every second. Declare this object after all that the
// step uses, since its destructor ends the thread.
class ControlThread {
 public:
  // What a step waits for: the next one runs at `time`, or as soon as `fd` is readable.
  struct Next {
    Time time;
    int fd = -1;
  };

  ControlThread();

  void start(std::function<Next()> step);
  void wake() const;                               // makes the next step run at once
  uint64_t failures() const { return failures_; }  // in a row

 private:
  void wait(const Next& next) const;

  Fd wake_;
  std::atomic<uint64_t> failures_ = 0;
  std::jthread thread_;
};

}  // namespace pmuscope

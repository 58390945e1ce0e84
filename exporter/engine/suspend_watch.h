#pragma once

#include <ctime>
#include <utility>

#include "base/duration.h"

namespace pmuscope {

// How long the host has been suspended since it booted.
inline Duration time_suspended() {
  timespec boot{};
  ::clock_gettime(CLOCK_BOOTTIME, &boot);
  return std::chrono::seconds(boot.tv_sec) + Duration(boot.tv_nsec) -
         Clock::now().time_since_epoch();
}

// Notices a suspend, which resets the counters of the one CPU that does not go offline for it.
class SuspendWatch {
 public:
  explicit SuspendWatch(Duration suspended) : suspended_(suspended) {}

  // Takes time_suspended(). That reads too little if the caller is preempted, and never too much.
  bool has_resumed(Duration suspended) {
    constexpr Duration kShortest = std::chrono::milliseconds(100);
    return suspended - std::exchange(suspended_, std::max(suspended, suspended_)) > kShortest;
  }

 private:
  Duration suspended_;
};

}  // namespace pmuscope

#pragma once

#include <algorithm>
#include <utility>

#include "base/duration.h"

namespace pmuscope {

// Tells when the counters must be opened again: after a suspend, and when the hardware counters are
// released for other tools or taken back.
class ReopenTrigger {
 public:
  enum class Change {
    kNone,
    kRelease,  // close the hardware counters
    kRetake,
    kResume,  // a suspend has reset the counters of the one CPU that stays online through it
  };

  // `suspended` is Clocks::time_suspended(), here and in change().
  explicit ReopenTrigger(Duration suspended) : suspended_(suspended) {}

  void release_until(Time until) { released_until_ = until; }
  bool wants_hardware(Time now) const { return now >= released_until_; }

  Change change(Time now, Duration suspended, bool holds_hardware) {
    // time_suspended() reads too little if the caller is preempted, and never too much.
    constexpr Duration kShortestSuspend = std::chrono::milliseconds(100);
    const Duration before = std::exchange(suspended_, std::max(suspended, suspended_));
    if (suspended - before > kShortestSuspend) return Change::kResume;
    if (wants_hardware(now) == holds_hardware) return Change::kNone;
    return holds_hardware ? Change::kRelease : Change::kRetake;
  }

 private:
  Duration suspended_;
  Time released_until_{};
};

}  // namespace pmuscope

#pragma once

#include <deque>

#include "counting/budget/storm_detector.h"

namespace pmuscope {

// Decides whether one hook is attached. Attaching patches kernel code, which interrupts every CPU
// and can crash a guest under some hypervisors, so attachments are limited too.
class HookLimiter {
 public:
  static constexpr size_t kMaxAttachments = 10;
  static constexpr Duration kAttachmentWindow = std::chrono::minutes(10);

  // The hook has just been attached. After a storm it stays detached for at least `min_wait`.
  HookLimiter(Time now, Duration min_wait) : backoff_(min_wait), attachments_{now} {}

  // Takes the hook's usage on its busiest CPU, in an interval that ends now. While the hook is
  // detached, pass what the usage would have been, as far as that is known.
  void observe(Time now, double seconds, double usage);

  bool attached() const { return attached_; }

 private:
  bool attached_ = true;
  StormDetector detector_;
  StormBackoff backoff_;
  std::deque<Time> attachments_;  // within the window
};

}  // namespace pmuscope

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
  void observe(Time now, double seconds, double usage) {
    // A single burst is tolerated, since it is over before detaching could save anything.
    if (detector_.observe(attached_ ? usage : 0, seconds) == StormDetector::Verdict::kStorm) {
      attached_ = false;
      backoff_.storm_begins(now);
    }
    if (attached_) return;

    while (!attachments_.empty() && now - attachments_.front() > kAttachmentWindow) {
      attachments_.pop_front();
    }
    if (backoff_.is_over(now, usage) && !detector_.is_overdrawn() &&
        attachments_.size() < kMaxAttachments) {
      attached_ = true;
      attachments_.push_back(now);
      backoff_.resume(now);
    }
  }

  bool attached() const { return attached_; }

 private:
  bool attached_ = true;
  StormDetector detector_;
  StormBackoff backoff_;
  std::deque<Time> attachments_;  // within the window
};

}  // namespace pmuscope

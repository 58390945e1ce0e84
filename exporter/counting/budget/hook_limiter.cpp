#include "counting/budget/hook_limiter.h"

namespace pmuscope {

void HookLimiter::observe(Time now, double seconds, double usage) {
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

}  // namespace pmuscope

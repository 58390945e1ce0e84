#include "counting/budget/hook_gate.h"

namespace pmuscope {

HookGate::HookGate(Time now, double limit, Duration least_calm)
    : limit_(limit), backoff_(least_calm), attachments_{now} {}

void HookGate::observe(Time now, double seconds, double cost) {
  // One burst is let through, as it is over before anything could be saved.
  if (meter_.add(attached_ ? cost : 0, seconds, limit_) == Meter::Verdict::kStorm) {
    attached_ = false;
    backoff_.storm_begins(now);
  }
  if (attached_) return;

  constexpr double kCalmShare = 0.75;
  if (cost > kCalmShare * limit_ * seconds) backoff_.storm_goes_on(now);
  while (!attachments_.empty() && now - attachments_.front() > kAttachmentWindow) {
    attachments_.pop_front();
  }
  if (backoff_.is_over(now) && !meter_.in_debt() && attachments_.size() < kMostAttachments) {
    attached_ = true;
    attachments_.push_back(now);
    backoff_.resume(now);
  }
}

}  // namespace pmuscope

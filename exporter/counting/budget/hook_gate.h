#pragma once

#include <deque>

#include "counting/budget/meter.h"
#include "counting/budget/storm_backoff.h"

namespace pmuscope {

// Decides whether a hook is attached. Each attachment patches kernel code on every CPU, which
// interrupts them all and can crash a guest under some hypervisors, so they are rationed.
class HookGate {
 public:
  static constexpr size_t kMostAttachments = 10;
  static constexpr Duration kAttachmentWindow = std::chrono::minutes(10);

  // The hook has just been attached, and may take `limit` of a CPU. After a storm it stays
  // detached for `least_calm` or more.
  HookGate(Time now, double limit, Duration least_calm);

  // Takes the hook's cost on its busiest CPU in an interval that ends now. While the hook is
  // detached, that is what it would have cost, as far as is known.
  void observe(Time now, double seconds, double cost);

  bool attached() const { return attached_; }

 private:
  double limit_;
  bool attached_ = true;
  Meter meter_;
  StormBackoff backoff_;
  std::deque<Time> attachments_;  // within the window
};

}  // namespace pmuscope

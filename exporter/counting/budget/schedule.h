#pragma once

#include <algorithm>

#include "base/duration.h"
#include "counting/budget/shares.h"

namespace pmuscope {

// Tells when the counting thread's periodic work is due.
class Schedule {
 public:
  static constexpr Duration kInterval = std::chrono::milliseconds(250);

  // The budget is a fraction of one CPU. `retention` is how long an idle series is kept.
  Schedule(Time now, double budget, Duration retention)
      : request_share_(share::kRequests * budget),
        keepalive_spacing_(retention / 2),
        next_interval_(now + kInterval),
        last_keepalive_(now) {}

  // If an interval of the budget has ended, begins the next and returns true.
  bool ends_interval(Time now) {
    if (now < next_interval_) return false;
    next_interval_ = now + kInterval;
    return true;
  }

  // The programs request flushes and sweeps, for example when a task changes cgroup. Tenants can
  // cause that at will, so each request is followed by a pause that keeps them within their share.
  bool may_serve_requests(Time now) const { return now >= next_requests_; }
  void note_requests_served(Time began, Time ended) {
    next_requests_ = began + std::max(kMinRequestSpacing,
                                      from_seconds(to_seconds(ended - began) / request_share_));
  }

  // A keepalive sweep gives every living process a row, so that the series of a sleeping process
  // does not expire. One is due twice in each retention.
  bool keepalive_is_due(Time now) const { return now - last_keepalive_ >= keepalive_spacing_; }
  void note_keepalive(Time now) { last_keepalive_ = now; }

  Time next_deadline(bool has_requests) const {
    return has_requests ? std::min(next_interval_, next_requests_) : next_interval_;
  }

 private:
  static constexpr Duration kMinRequestSpacing = std::chrono::milliseconds(10);

  double request_share_;
  Duration keepalive_spacing_;
  Time next_interval_;
  Time next_requests_{};
  Time last_keepalive_;
};

}  // namespace pmuscope

#pragma once

#include <algorithm>

#include "base/duration.h"
#include "counting/budget/shares.h"

namespace pmuscope {

// When the exporter's own chores are due.
class Schedule {
 public:
  static constexpr Duration kInterval = std::chrono::milliseconds(250);

  // The budget is a share of one CPU. A census is taken twice in each `retention`.
  Schedule(Time now, double budget, Duration retention)
      : request_share_(share::kRequests * budget),
        census_spacing_(retention / 2),
        next_interval_(now + kInterval),
        last_census_(now) {}

  // If an interval of the budget has ended, begins the next and returns true.
  bool ends_interval(Time now) {
    if (now < next_interval_) return false;
    next_interval_ = now + kInterval;
    return true;
  }

  // The programs ask for flushes and sweeps, as when a task changes cgroup. Tenants can cause that
  // at will, so each is followed by a pause that keeps them to a part of the budget.
  bool may_serve_requests(Time now) const { return now >= next_requests_; }
  void note_requests_served(Time began, Time ended) {
    next_requests_ = began + std::max(kLeastRequestSpacing,
                                      from_seconds(to_seconds(ended - began) / request_share_));
  }

  // A census keeps the series of sleeping processes from ending.
  bool census_is_due(Time now) const { return now - last_census_ >= census_spacing_; }
  void note_census(Time now) { last_census_ = now; }

  Time next_chore(bool has_requests) const {
    return has_requests ? std::min(next_interval_, next_requests_) : next_interval_;
  }

 private:
  static constexpr Duration kLeastRequestSpacing = std::chrono::milliseconds(10);

  double request_share_;
  Duration census_spacing_;
  Time next_interval_;
  Time next_requests_{};
  Time last_census_;
};

}  // namespace pmuscope

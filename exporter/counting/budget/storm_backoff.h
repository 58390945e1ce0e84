#pragma once

#include <algorithm>

#include "base/duration.h"

namespace pmuscope {

// Tells when a storm has been over for long enough. That takes longer each time it comes back soon.
class StormBackoff {
 public:
  explicit StormBackoff(Duration least_calm) : least_calm_(least_calm) {}

  void storm_begins(Time now) {
    const bool came_back = calm_needed_ > Duration::zero() && now - resumed_ < kSoon;
    calm_needed_ = came_back ? std::min(4 * calm_needed_, kMostCalm) : least_calm_;
    last_stormy_ = now;
  }
  void storm_goes_on(Time now) { last_stormy_ = now; }
  bool is_over(Time now) const { return now - last_stormy_ >= calm_needed_; }
  void resume(Time now) { resumed_ = now; }

 private:
  static constexpr Duration kSoon = std::chrono::seconds(10);
  static constexpr Duration kMostCalm = std::chrono::seconds(64);

  Duration least_calm_;
  Duration calm_needed_{};
  Time last_stormy_{};
  Time resumed_{};
};

}  // namespace pmuscope

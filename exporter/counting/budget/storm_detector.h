#pragma once

#include <algorithm>
#include <utility>

#include "base/token_bucket.h"

// A storm is a rate of events so high that a limiter has to act on it. In this file, "usage" is a
// cost divided by its limit, so 1 is exactly at the limit.
namespace pmuscope {

// Tells a storm from a single burst, and remembers the excess until it has been made up for.
class StormDetector {
 public:
  enum class Verdict {
    kWithin,  // under the limit, or too little over it to matter
    kBurst,   // far over the limit, for the first time
    kStorm,   // over in two consecutive intervals, or again before a burst has been made up for
  };

  // Takes the usage during an interval, and the interval's length.
  Verdict observe(double usage, double seconds) {
    const bool was_overdrawn = bucket_.is_overdrawn();
    bucket_.spend(usage * seconds);
    bucket_.refill(seconds);
    bucket_.limit_overdraft(kMaxOverdraftSeconds);
    const bool was_over = std::exchange(was_over_, usage > 1);
    if (usage <= 1) return Verdict::kWithin;
    if (was_over || was_overdrawn) return Verdict::kStorm;
    return bucket_.is_overdrawn() ? Verdict::kBurst : Verdict::kWithin;
  }

  bool is_overdrawn() const { return bucket_.is_overdrawn(); }

 private:
  // One second's allowance may be spent at once.
  static constexpr double kBurstSeconds = 1;
  // However large an excess was, an idle source has made up for it after this long.
  static constexpr double kMaxOverdraftSeconds = 15;

  TokenBucket bucket_{1, kBurstSeconds};
  bool was_over_ = false;
};

// Tells when a storm has been over for long enough to undo the response to it. The wait grows
// fourfold each time that a storm comes back soon.
class StormBackoff {
 public:
  explicit StormBackoff(Duration min_wait) : min_wait_(min_wait) {}

  void storm_begins(Time now) {
    const bool came_back = wait_ > Duration::zero() && now - resumed_ < kSoon;
    wait_ = came_back ? std::min(4 * wait_, kMaxWait) : min_wait_;
    last_stormy_ = now;
  }

  // Takes what the usage would have been without the response.
  bool is_over(Time now, double usage) {
    if (usage > kCalmUsage) last_stormy_ = now;
    return now - last_stormy_ >= wait_;
  }

  void resume(Time now) { resumed_ = now; }

 private:
  // Hysteresis: a load that stays near the limit must not flap between the two states.
  static constexpr double kCalmUsage = 0.75;
  static constexpr Duration kSoon = std::chrono::seconds(10);
  static constexpr Duration kMaxWait = std::chrono::seconds(64);

  Duration min_wait_;
  Duration wait_{};
  Time last_stormy_{};
  Time resumed_{};
};

}  // namespace pmuscope

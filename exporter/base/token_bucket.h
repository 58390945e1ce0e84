#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/duration.h"

namespace pmuscope {

// A token bucket: it gains `rate` tokens a second and holds at most `burst`. It starts full. The
// balance may go below zero, because the cost of a piece of work is often known only afterwards.
// The bucket reads no clock and takes no lock.
class TokenBucket {
 public:
  TokenBucket(double rate, double burst) : rate_(rate), burst_(burst), tokens_(burst) {}

  // Keeps the balance. An infinite rate fills the bucket at each refill.
  void set_limits(double rate, double burst) {
    rate_ = rate;
    burst_ = burst;
  }

  // A user calls only one of these two: with the time that has passed, or with the present time.
  void refill(double seconds) {
    tokens_ = std::isinf(rate_) ? burst_ : std::min(burst_, tokens_ + rate_ * seconds);
  }
  void refill(Time now) { refill(to_seconds(now - std::exchange(refilled_at_, now))); }

  void spend(double tokens) { tokens_ -= tokens; }

  // Spends the tokens only if the bucket has them.
  bool try_spend(double tokens) {
    if (tokens > tokens_) return false;
    spend(tokens);
    return true;
  }

  // Raises the balance so that the bucket is overdrawn for no longer than this.
  void limit_overdraft(double seconds) { tokens_ = std::max(tokens_, -rate_ * seconds); }

  double tokens() const { return tokens_; }
  double rate() const { return rate_; }
  bool is_overdrawn() const { return tokens_ < 0; }
  bool is_full() const { return tokens_ >= burst_; }

 private:
  double rate_;
  double burst_;
  double tokens_;
  Time refilled_at_{};
};

}  // namespace pmuscope

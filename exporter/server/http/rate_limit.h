#pragma once

#include <algorithm>
#include <cstdint>
#include <mutex>

#include "base/duration.h"

namespace pmuscope {

struct RateLimit {
  Duration interval{};  // between requests, on average; zero for no limit
  uint32_t burst = 0;
};

class TokenBucket {
 public:
  bool take(const RateLimit& limit) {
    if (limit.interval <= Duration::zero()) return true;
    const std::lock_guard lock(mutex_);
    const Time now = Clock::now();
    spent_ = std::max(0.0, spent_ - to_seconds(now - updated_) / to_seconds(limit.interval));
    updated_ = now;
    if (spent_ + 1 > limit.burst) return false;
    ++spent_;
    return true;
  }

 private:
  std::mutex mutex_;
  double spent_ = 0;
  Time updated_;
};

}  // namespace pmuscope

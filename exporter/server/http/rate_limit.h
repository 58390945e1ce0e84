#pragma once

#include <cstdint>
#include <mutex>
#include <utility>

#include "base/token_bucket.h"

namespace pmuscope {

struct RateLimit {
  Duration interval{};  // between requests, on average; zero for no limit
  uint32_t burst = 0;

  bool operator==(const RateLimit&) const = default;
};

// Applies the web configuration's rate_limit. Any thread may use it.
class RequestLimiter {
 public:
  // A limit that has changed since the last request starts with a full bucket.
  bool take(const RateLimit& limit) {
    if (limit.interval <= Duration::zero()) return true;
    const std::lock_guard lock(mutex_);
    if (std::exchange(limit_, limit) != limit) {
      bucket_ = TokenBucket(1 / to_seconds(limit.interval), limit.burst);
    }
    bucket_.refill(Clock::now());
    return bucket_.try_spend(1);
  }

 private:
  std::mutex mutex_;
  RateLimit limit_;
  TokenBucket bucket_{0, 0};
};

}  // namespace pmuscope

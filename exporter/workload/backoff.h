#pragma once

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <random>
#include <stop_token>

#include "base/duration.h"

namespace pmuscope {

// Delays that double, and are random so that a cluster's nodes do not all return at once.
class Backoff {
 public:
  static constexpr Duration kFirst = std::chrono::milliseconds(500);
  static constexpr Duration kLongest = std::chrono::seconds(30);

  explicit Backoff(unsigned seed) : random_(seed) {}

  Duration next() {
    std::uniform_int_distribution<Duration::rep> upper_half(ceiling_.count() / 2, ceiling_.count());
    ceiling_ = std::min(2 * ceiling_, kLongest);
    return Duration(upper_half(random_));
  }

  void reset() { ceiling_ = kFirst; }

 private:
  std::minstd_rand random_;
  Duration ceiling_ = kFirst;
};

// Waits for the time to pass, or for the stop. Returns whether the stop came.
inline bool stopped_within(const std::stop_token& stop, Duration time) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return std::condition_variable_any().wait_for(lock, stop, time,
                                                [&] { return stop.stop_requested(); });
}

}  // namespace pmuscope

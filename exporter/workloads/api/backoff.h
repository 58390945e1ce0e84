#pragma once

#include <algorithm>
#include <random>
#include <utility>

#include "base/duration.h"

namespace pmuscope {

// Exponential backoff. The jitter keeps a cluster's nodes from all retrying at once.
class Backoff {
 public:
  static constexpr Duration kFirst = std::chrono::milliseconds(500);
  static constexpr Duration kLongest = std::chrono::seconds(30);

  explicit Backoff(unsigned seed) : random_(seed) {}

  Duration next() {
    return half_to_all_of(std::exchange(ceiling_, std::min(2 * ceiling_, kLongest)));
  }

  Duration half_to_all_of(Duration most) {
    return Duration(std::uniform_int_distribution(most.count() / 2, most.count())(random_));
  }

  void reset() { ceiling_ = kFirst; }

 private:
  std::minstd_rand random_;
  Duration ceiling_ = kFirst;
};

}  // namespace pmuscope

#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace pmuscope {

// CPU time that may be spent. It is earned at a rate, and only so much can be saved.
class Credit {
 public:
  explicit Credit(double seconds) : least_savings_(seconds), seconds_(seconds) {}

  // `share` is of one CPU. An infinite one is never spent.
  void earn(double elapsed_seconds, double share) {
    constexpr double kSavedSeconds = 30;
    if (std::isinf(share)) seconds_ = share;
    if (std::isinf(seconds_)) return;
    seconds_ = std::min(seconds_ + elapsed_seconds * share,
                        std::max(least_savings_, kSavedSeconds * share));
  }
  void spend(double seconds) { seconds_ -= seconds; }

  bool is_spent() const { return seconds_ < 0; }
  bool is_low() const { return seconds_ < least_savings_ / 8; }

  // Only one sample in this many can be afforded: 1 at first, and 64 when it is spent.
  uint64_t odds() const {
    const double halvings = 8 * (1 - seconds_ / least_savings_) - 2;
    return uint64_t{1} << static_cast<int>(std::clamp(halvings, 0.0, 6.0));
  }

 private:
  double least_savings_;
  double seconds_;
};

}  // namespace pmuscope

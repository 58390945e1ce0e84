#pragma once

#include <algorithm>
#include <utility>

namespace pmuscope {

// Holds a cost against what is allowed for it, and remembers what was spent above that.
class Meter {
 public:
  enum class Verdict {
    kWithin,  // or too little above to matter
    kBurst,   // far above, for the first time
    kStorm,   // above twice running, or again before a burst is paid off
  };

  // Takes the cost of an interval and its length, in seconds. The limit is a share of one CPU.
  Verdict add(double cost, double seconds, double limit) {
    const bool over = cost > limit * seconds;
    const bool was_in_debt = in_debt_;
    debt_ = std::clamp(debt_ + cost - limit * seconds, 0.0, limit * kMostDebtSeconds);
    in_debt_ = debt_ > limit * kBurstSeconds;
    const bool was_over = std::exchange(was_over_, over);
    if (!over) return Verdict::kWithin;
    if (was_over || was_in_debt) return Verdict::kStorm;
    return in_debt_ ? Verdict::kBurst : Verdict::kWithin;
  }

  bool in_debt() const { return in_debt_; }

 private:
  // What is allowed for this long may be spent at once, and at most so much is paid back.
  static constexpr double kBurstSeconds = 1;
  static constexpr double kMostDebtSeconds = 16;

  double debt_ = 0;
  bool in_debt_ = false;
  bool was_over_ = false;
};

}  // namespace pmuscope

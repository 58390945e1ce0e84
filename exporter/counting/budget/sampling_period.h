#pragma once

#include <cstdint>
#include <optional>
#include <random>

#include "base/duration.h"

namespace pmuscope {

// Chooses after how many events one counter on one CPU overflows, from the event's recent rate.
class SamplingPeriod {
 public:
  struct Limits {
    double samples_per_second = 0;  // that the budget pays for
    double least_period = 1;        // so that a sudden burst is not throttled
  };

  // Takes the counter's last reading. One that falls is of a counter that was opened again.
  void observe(Time now, uint64_t reading);

  // The period to set now, or nothing if the last one still serves.
  std::optional<uint64_t> choose(Time now, const Limits& limits, std::minstd_rand& random);

  // The counter no longer has the period that was chosen.
  void reset() { period_ = 0; }

  double period() const { return period_; }  // 0 if none is chosen
  double rate() const { return rate_; }      // events a second

 private:
  Time read_at_{};
  uint64_t reading_ = 0;
  double rate_ = 0;
  double period_ = 0;
  Time chosen_at_{};
  uint64_t reading_when_chosen_ = 0;
};

}  // namespace pmuscope

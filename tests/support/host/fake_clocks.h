#pragma once

#include <algorithm>

#include "base/clocks.h"

namespace pmuscope::test {

// Clocks that move only when a test moves them, or when the code under test sleeps.
class FakeClocks : public Clocks {
 public:
  Time now() const override { return now_; }
  double unix_seconds_at(Time time) const override {
    return kUnixSecondsAtBoot + to_seconds(time.time_since_epoch() + suspended_);
  }
  Duration time_suspended() const override { return suspended_; }
  double cpu_seconds() const override { return cpu_seconds_; }
  double children_cpu_seconds() const override { return 0; }
  void sleep(Duration time, const std::stop_token& /*stop*/) override {
    advance(std::max(time, Duration::zero()));
  }

  void advance(Duration time) { now_ += time; }
  void suspend(Duration time) { suspended_ += time; }

  // The process under test is busy for this long.
  void work(Duration time) {
    advance(time);
    cpu_seconds_ += to_seconds(time);
  }

 private:
  static constexpr double kUnixSecondsAtBoot = 1'700'000'000;

  Time now_{std::chrono::hours(1)};
  Duration suspended_{};
  double cpu_seconds_ = 0;
};

}  // namespace pmuscope::test

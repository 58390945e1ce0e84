#pragma once

#include <algorithm>
#include <cmath>

#include "counting/budget/shares.h"

// The rules that keep the continuous profile within its allowance. They read no clock.
namespace pmuscope {

// The share of a CPU that the profile's samples may take, given what counting leaves unspent there.
// `faults` is what the events for faults cost. That is paid first, so it takes nothing from the
// samples while counting leaves more than their maximum.
inline double profile_allowance(double unspent, double budget, double faults = 0) {
  return std::min(std::max(unspent, share::kMinProfile * budget) - faults,
                  share::kMaxProfile * budget);
}

// While a software event for faults is enabled, every fault pays for it, however few of them
// overflow. So at a very high rate of faults the event is enabled for only a part of the time.
class FaultDutyCycle {
 public:
  // What the event adds to a fault. The kernel does not report this, and it is too small to measure
  // beside a fault at start-up.
  static constexpr double kFaultSeconds = 120e-9;

  // Takes the faults that the event saw in an interval. `limit` is the share of the CPU that the
  // event may cost.
  void observe(double seconds, double seen, double limit) {
    constexpr double kMaxShift = 5;  // 8 ms of each interval; less could not be timed well
    // The estimate rises at once, and halves each second.
    rate_ = std::max(std::ldexp(seen, shift_) / seconds, rate_ * std::exp2(-seconds));
    const double excess = std::max(1.0, rate_ * kFaultSeconds / limit);
    shift_ = static_cast<int>(std::min(std::ceil(std::log2(excess)), kMaxShift));
  }

  int shift() const { return shift_; }  // the next interval's duty cycle is 1 / 2^shift

  // The share of the CPU that the event is expected to cost at that duty cycle.
  double cost() const { return std::ldexp(rate_, -shift_) * kFaultSeconds; }

 private:
  double rate_ = 0;  // faults a second
  int shift_ = 0;
};

// Chooses the time between two stack copies of a busy cgroup, for each event. All cgroups have the
// same interval, so a longer one takes samples only from the cgroups that have most.
class CopyInterval {
 public:
  static constexpr double kMinSeconds = 0.05;
  static constexpr double kMaxSeconds = 60;
  static constexpr double kMaxSamples = 500;  // a second on the node, since they must be stored too

  // Takes a time in which `samples` stacks cost `cost_seconds`. `allowance` is a share of one CPU.
  void observe(double seconds, double samples, double cost_seconds, double allowance) {
    // With these two the interval converges in about a minute, with little overshoot.
    constexpr double kAverageSeconds = 10;
    constexpr double kChangeSeconds = 20;
    // Below this rate the cost is that of loading symbols, which fewer samples would not lower.
    constexpr double kMinSamples = 10;
    const double weight = std::min(1.0, seconds / kAverageSeconds);
    rate_ += (samples / seconds - rate_) * weight;
    cost_ += (cost_seconds / seconds / allowance - cost_) * weight;
    // A load above 1 lengthens the interval, by that factor in each kChangeSeconds.
    const double load = std::clamp(cost_, rate_ / kMaxSamples, rate_ / kMinSamples);
    const double change = std::pow(std::clamp(load, 0.1, 100.0), seconds / kChangeSeconds);
    seconds_ = std::clamp(seconds_ * change, kMinSeconds, kMaxSeconds);
  }

  double seconds() const { return seconds_; }

 private:
  double rate_ = 0;  // samples a second
  double cost_ = 0;  // as a fraction of the allowance
  double seconds_ = kMinSeconds;
};

}  // namespace pmuscope

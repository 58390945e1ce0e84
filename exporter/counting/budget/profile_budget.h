#pragma once

#include <algorithm>
#include <cmath>

#include "counting/budget/governor.h"

namespace pmuscope {

// The profile has what counting leaves of a CPU's budget, and never makes a count an estimate.
class ProfileRoom {
 public:
  // Takes what counting has cost the CPU in an interval.
  void observe(double seconds, double counting_seconds) {
    constexpr double kMemorySeconds = 4;
    counting_ += (counting_seconds / seconds - counting_) * std::min(1.0, seconds / kMemorySeconds);
  }

  // Shares of the CPU.
  double for_overflows(double budget) const { return room(budget) / 3; }
  double for_stacks(double budget) const { return room(budget) - for_overflows(budget); }

 private:
  double room(double budget) const {
    return std::clamp(share::kCounting * budget - counting_, 0.15 * budget, 0.5 * budget);
  }

  double counting_ = 0;
};

// While a software event for faults is on, each fault pays for it, however few of them overflow. So
// in a storm of faults it is on for only a part of the time.
class FaultDuty {
 public:
  // The kernel does not tell this, and it is too small to measure beside a fault at the start.
  static constexpr double kFaultSeconds = 120e-9;

  // Takes the faults that the event has seen in an interval.
  void observe(double seconds, double seen, double budget) {
    constexpr double kBudgetShare = 0.2;
    constexpr double kMostHalvings = 5;
    rate_ = std::max(std::ldexp(seen, halvings_) / seconds, rate_ * std::exp2(-seconds));
    const double excess = std::max(1.0, rate_ * kFaultSeconds / (kBudgetShare * budget));
    halvings_ = static_cast<int>(std::min(std::ceil(std::log2(excess)), kMostHalvings));
  }

  // It is to be on for one part of the next interval in two to this power.
  int halvings() const { return halvings_; }

 private:
  double rate_ = 0;
  int halvings_ = 0;
};

// The time between a busy cgroup's samples of one event. All cgroups have the same price, so
// raising it takes samples only from those that have most.
class SamplePrice {
 public:
  static constexpr double kLeastSeconds = 0.05;
  static constexpr double kMostSamples = 500;  // in a second, on the node: they must be kept too

  // Takes an interval, in which so many stacks cost so much. `allowance` is a share of one CPU.
  void observe(double seconds, double samples, double cost_seconds, double allowance) {
    // These two let it settle in about a minute, with little overshoot.
    constexpr double kMemorySeconds = 10;
    constexpr double kChangeSeconds = 20;
    // With so few, the cost is that of naming, which fewer still would not lower.
    constexpr double kFewSamples = 10;
    const double memory = std::min(1.0, seconds / kMemorySeconds);
    rate_ += (samples / seconds - rate_) * memory;
    cost_ += (cost_seconds / seconds / allowance - cost_) * memory;
    const double load = std::clamp(cost_, rate_ / kMostSamples, rate_ / kFewSamples);
    const double change = std::pow(std::clamp(load, 0.1, 100.0), seconds / kChangeSeconds);
    seconds_ = std::clamp(seconds_ * change, kLeastSeconds, 60.0);
  }

  double seconds() const { return seconds_; }

 private:
  double rate_ = 0;
  double cost_ = 0;  // 1 is as much as is allowed
  double seconds_ = kLeastSeconds;
};

}  // namespace pmuscope

#pragma once

#include <gmock/gmock.h>

#include "support/exporter.h"
#include "support/test_cgroup.h"

namespace pmuscope::test {

// Starting a program takes up to this many page faults.
constexpr double kStartFaults = 400;

inline auto within_percent(double percent, double truth) {
  return testing::DoubleNear(truth, truth * percent / 100);
}

// Like perf's task-clock, and unlike the scheduler's account, ours includes stolen time.
inline auto cpu_time_within_percent(double percent, double scheduled, const TestCgroup& cgroup) {
  const double error = scheduled * percent / 100;
  return testing::AllOf(testing::Ge(scheduled - error),
                        testing::Le(scheduled + error + cgroup.stolen_seconds()));
}

// Known page faults, and those of starting the program that took them.
inline auto faults_and_start(double faults) {
  return testing::AllOf(testing::Ge(faults), testing::Le(faults + kStartFaults));
}

}  // namespace pmuscope::test

#pragma once

#include <gmock/gmock.h>

#include "support/host/test_cgroup.h"
#include "support/product/exporter.h"

namespace pmuscope::test {

// Starting a program takes up to this many page faults.
constexpr double kStartFaults = 400;

inline auto within_percent(double percent, double truth) {
  return testing::DoubleNear(truth, truth * percent / 100);
}

// Flags for this many counters of page faults, named faults0 and so on.
inline Words fault_counters(int count) {
  Words flags;
  for (int i = 0; i < count; ++i) {
    // The software PMU ignores config1, which makes each of these a counter of its own.
    const std::string number = std::to_string(i);
    flags.push_back("--events=software/config=2,config1=" + number + ",name=faults" + number + "/");
  }
  return flags;
}

inline double faults_of(const rusage& usage) {
  return static_cast<double>(usage.ru_minflt + usage.ru_majflt);
}

// Known page faults, and those of starting the program that took them.
inline auto faults_and_start(double faults) {
  return testing::AllOf(testing::Ge(faults), testing::Le(faults + kStartFaults));
}

}  // namespace pmuscope::test

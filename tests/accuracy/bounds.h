#pragma once

#include <cmath>
#include <iostream>

#include "kernel/expect.h"

namespace pmuscope::test {

// A correct estimate is off by more than this many standard errors once in 150,000 checks.
constexpr double kStandardErrors = 4.5;

// The error bound for a quantity that is sampled once per `period`, and that came in `runs`
// unbroken runs. Whole periods within a run are exact, so each run adds an error of under one
// period. Runs shorter than a period are hit by chance, like independent samples.
inline double sampling_bound(double truth, double period, double runs) {
  return kStandardErrors * period * std::sqrt(std::min(runs, truth / period));
}

// The error bound for a share of this many samples. The standard error is largest at one half.
inline double share_bound(double samples) { return kStandardErrors * 0.5 / std::sqrt(samples); }

// These also print the figure, for the manual's tables.
inline void expect_near(double bound, double truth, double counted, const std::string& what) {
  std::cout << what << ": " << counted / truth << " of the truth, bound " << bound / truth << "\n";
  EXPECT_LT(bound, truth) << what << " has too few samples to judge by";
  EXPECT_NEAR(counted, truth, bound) << what;
}

inline void expect_within(double percent, double truth, double counted, const std::string& what) {
  expect_near(truth * percent / 100, truth, counted, what);
}

}  // namespace pmuscope::test

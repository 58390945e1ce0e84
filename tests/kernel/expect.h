#pragma once

#include <gmock/gmock.h>

#include <fstream>
#include <iterator>
#include <numeric>

#include "support/host/test_cgroup.h"
#include "support/product/exporter.h"

namespace pmuscope::test {

// Starting a program takes up to this many page faults.
constexpr double kStartFaults = 400;

// Tests run at the default budget, unless they check something that a budget may give up: a
// counter's exact owner, shootdowns, or the exact moment of a rename or a move.
inline const std::string kNoBudget = "--overhead.budget=off";

// Every storm is far over this budget, on any machine.
inline const std::string kTinyBudget = "--overhead.budget=0.01";

inline bool is_guest() { return std::getenv("PMUSCOPE_GUEST") != nullptr; }

inline Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

inline auto between(double least, double most) {
  return testing::AllOf(testing::Ge(least), testing::Le(most));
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

// Matches a known number of page faults, plus those of starting the programs.
inline auto faults_and_start(double faults, int programs = 1) {
  return between(faults, faults + programs * kStartFaults);
}

// The same for a counter that the switch hook reads. If the kernel has not delivered a switch to
// the hook, the next task also gets the events of the time slice before its own.
inline auto counted_faults_and_start(const Scrape& scrape, double faults, int programs = 1) {
  const double of_others = scrape.sum("pmuscope_missed_switches_total") > 0 ? faults / 2 : 0;
  return between(faults, faults + programs * kStartFaults + of_others);
}

// Matches the page faults of a program that has ended, less those from before it joined its cgroup.
inline auto faults_after_joining(const rusage& usage) {
  return between(faults_of(usage) - kStartFaults, faults_of(usage));
}

// The kernel's count of the TLB shootdowns that all CPUs have received, on x86.
inline double shootdowns_received() {
  std::ifstream table("/proc/interrupts");
  for (std::string word; table >> word && word != "TLB:";) {
  }
  return std::accumulate(std::istream_iterator<double>(table), {}, 0.0);
}

}  // namespace pmuscope::test

#pragma once

#include <vector>

#include "counting/budget/storm_detector.h"
#include "counting/kernel/cpu_set.h"

namespace pmuscope {

// The hits of the plan's tracepoints on one CPU in the last interval.
struct TracepointHits {
  // The kernel does not report this cost, so it is a measured constant.
  static constexpr double kHitSeconds = 300e-9;

  std::vector<double> hits;  // by tracepoint
  StormDetector detector;

  double cost() const;

  // Ends an interval in which the hits could cost `limit` seconds. In a storm, returns the
  // tracepoints to close so that the others fit, the busiest first.
  std::vector<size_t> over_limit(double seconds, double limit);
};

// Measures what the plan's tracepoints cost, and closes for good those that cost too much. Every
// hit has a cost, so sampling would not help.
class TracepointLimiter {
 public:
  // The arguments must outlive the limiter.
  TracepointLimiter(Kernel& kernel, const Plan& plan, CpuSet& cpus);

  // Ends an interval. Returns what the tracepoints cost each CPU in it, in seconds.
  std::vector<double> measure();

  // Holds that interval against a limit for each CPU, in seconds.
  void enforce(double seconds, const std::vector<double>& limits);

  double spent_seconds() const { return spent_seconds_; }

  // By event of the plan.
  std::vector<bool> closed_events() const;

 private:
  struct CpuHits : TracepointHits {
    uint64_t openings = 0;
    std::vector<uint64_t> last_counts;  // by tracepoint
  };

  Kernel& kernel_;
  const Plan& plan_;
  CpuSet& cpu_set_;
  std::vector<size_t> counters_;  // the plan's counter for each tracepoint
  std::vector<CpuHits> cpus_;
  uint64_t closed_ = 0;  // bit i: counter i is closed
  double spent_seconds_ = 0;
};

}  // namespace pmuscope

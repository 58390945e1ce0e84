#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/duration.h"
#include "counting/ledger/snapshot.h"

namespace pmuscope {

// The sum of the run-queue samples that found a cgroup's threads waiting for one cause.
struct SampledWait {
  WaitCause cause = WaitCause::kContention;
  std::string by_cgroup;  // for contention
  double ns = 0;          // the wait that the samples represent
  double count = 0;       // of samples
};

// Keeps a cgroup's run-queue samples until there is a wait to attribute. The kernel accounts a wait
// only when it ends, and the samples are random, so the two seldom match within one window.
class WaitSamples {
 public:
  void add(const SampledWait& sampled);

  // Splits a newly accounted wait in proportion to the samples, the largest part first. The parts
  // are whole nanoseconds and add up to at most the wait. Samples that are not used up decay over
  // time.
  std::vector<SampledWait> attribute(double wait_ns, Duration since_last);

 private:
  struct Bin {
    double fresh_ns = 0;
    double carried_ns = 0;
  };

  std::map<std::pair<WaitCause, std::string>, Bin> bins_;
  double fresh_count_ = 0;
  double carried_count_ = 0;
};

}  // namespace pmuscope

#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/duration.h"
#include "counting/ledger/snapshot.h"
#include "counting/ledger/wait_samples.h"

namespace pmuscope {

// The time between two snapshots, as every WaitSplit sees it.
struct SplitWindow {
  Time now{};
  Duration length{};  // since the last snapshot
  double began = 0;   // the Unix time of the last snapshot
  uint64_t serial = 0;
  uint64_t delivered_serial = 0;
  Duration retention{};
  // Null for a cgroup that has no series of its own.
  std::function<std::shared_ptr<const CgroupNames>(const std::string& path)> names_of;
};

// One cgroup's run-queue wait as a series for each cause. Together the series grow by exactly as
// much as the wait.
//
// A few neighbours have a series each. A new neighbour that causes far more wait than the smallest
// of them replaces it. The replaced series is retired: it keeps its value for the retention time.
class WaitSplit {
 public:
  static constexpr size_t kNamedNeighbours = 4;

  // Splits the wait's growth since the last call. `throttled_ns` is the most of that growth that
  // CPU throttling can explain.
  void split(double total_wait_ns, double throttled_ns, WaitSamples& samples,
             const SplitWindow& window);

  std::vector<WaitPart> wait_parts() const;

 private:
  struct Part {
    WaitPart wait;
    double recent_rate = 0;  // nanoseconds a second
    Time grew_at{};
    uint64_t grew_in = 0;  // a snapshot's serial
    bool retired = false;
  };

  Part& unnamed_part(WaitCause cause, const SplitWindow& window);
  Part& neighbour_part(const SampledWait& sampled, const SplitWindow& window);
  bool make_room_for(double rate);
  void grow(Part& part, double ns, const SplitWindow& window);

  std::vector<Part> parts_;
  double split_ns_ = 0;  // the wait at the last call of split()
};

}  // namespace pmuscope

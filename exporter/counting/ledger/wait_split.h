#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/duration.h"
#include "counting/ledger/snapshot.h"
#include "counting/ledger/wait_evidence.h"

namespace pmuscope {

// What all splits share in one snapshot.
struct SplitWindow {
  Time now{};
  Duration length{};  // since the last snapshot
  double began = 0;   // the Unix time of that
  uint64_t serial = 0;
  uint64_t delivered_serial = 0;
  Duration retention{};
  // Null for a cgroup that has no series of its own.
  std::function<std::shared_ptr<const CgroupNames>(const std::string& path)> names_of;
};

// The series of one cgroup's wait by cause. They grow by exactly as much as the wait.
//
// A few neighbours have a series each. One that takes far more than the least of them gets its
// place; that series then stands still until the retention ends it.
class WaitSplit {
 public:
  static constexpr size_t kNamedNeighbours = 4;

  // Splits what the wait has grown by. `throttled_ns` is the most that a quota can account for.
  void settle(double total_wait_ns, double throttled_ns, WaitEvidence& evidence,
              const SplitWindow& window);

  std::vector<Delay> delays() const;

 private:
  struct Part {
    Delay delay;
    double recent_rate = 0;  // nanoseconds a second
    Time grew_at{};
    uint64_t grew_in = 0;  // a snapshot's serial
    bool retired = false;
  };

  Part& unnamed_part(WaitCause cause, const SplitWindow& window);
  Part& neighbour_part(const Sighting& sighting, const SplitWindow& window);
  bool make_room_for(double rate);
  void book(Part& part, double ns, const SplitWindow& window);

  std::vector<Part> parts_;
  double booked_ns_ = 0;
};

}  // namespace pmuscope

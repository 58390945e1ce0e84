#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/duration.h"
#include "counting/ledger/snapshot.h"

namespace pmuscope {

// The times that a timer found a cgroup's threads waiting behind one cause.
struct Sighting {
  WaitCause cause = WaitCause::kContention;
  std::string by_cgroup;  // for contention
  double ns = 0;          // the wait that they stand for
  double count = 0;
};

// Holds a cgroup's sightings until there is a wait for them to explain. The kernel books a wait
// only when it ends, and sightings are samples, so the two seldom match in one window.
class WaitEvidence {
 public:
  void add(const Sighting& sighting);

  // What explains a wait that has just been booked, the largest part first. That is never more than
  // the wait, and is whole nanoseconds. What is not used fades.
  std::vector<Sighting> explain(double wait_ns, Duration since_last);

  bool empty() const { return bins_.empty(); }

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

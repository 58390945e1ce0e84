#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "counting/ledger/row.h"
#include "counting/ledger/snapshot.h"

namespace pmuscope {

// Turns one series' raw counts into totals. Raw counts collect in a window between two snapshots,
// and the window is scaled for multiplexing as a whole. Scaling the lifetime totals could make a
// counter fall, and scaling each time slice would drop the slices that the PMU never counted.
class Accumulator {
 public:
  // `since` is a Unix time at which the totals were still 0.
  explicit Accumulator(const Layout& layout, double since = 0);

  void add(const Counts& counts);
  bool has_pending_counts() const { return has_pending_counts_; }
  bool has_totals() const { return totals_.events.front().has_value(); }

  // The fraction of the window in which a group was on the PMU. Returns nothing if the window has
  // no reading of the group's times.
  std::optional<double> coverage(const Layout::Group& group) const;

  // Adds the window to the totals and starts a new one. `usual_coverage` has a value for each
  // group, which stands in when the window has no reading of the group's times, as happens while
  // sampling.
  const Totals& close_window(const Layout& layout, const std::vector<double>& usual_coverage);

  // Returns and clears a column of the window that belongs to no event.
  double take(size_t column) { return std::exchange(window_[column], 0); }

  // Returns and clears the counts that are not in the totals yet.
  Counts take_window();

 private:
  // The factor for a group's counts. Returns nothing if the group ran too briefly for an estimate;
  // its counts then stay for the next window.
  std::optional<double> scale(const Layout::Group& group);

  Counts window_;
  Totals totals_;
  bool has_pending_counts_ = false;
};

}  // namespace pmuscope

#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "counting/ledger/row.h"
#include "counting/ledger/snapshot.h"

namespace pmuscope {

// The totals of one series. Raw counts gather in a window, which is scaled for multiplexing as a
// whole: scaling lifetime totals would let them fall, and scaling single slices would drop those
// that the counter never saw.
class Account {
 public:
  // `since` is as in Totals.
  explicit Account(const Layout& layout, double since = 0);

  void add(const Counts& counts);
  bool has_unsettled_work() const { return has_unsettled_work_; }
  bool has_settled() const { return totals_.events.front().has_value(); }

  // The part of the window in which a group was counted; nothing if it has none of its times.
  std::optional<double> coverage(const Layout::Group& group) const;

  // Ends the window and adds it to the totals. `usual_coverage`, by group, serves for work that no
  // reading of the group's times fell on, as happens while sampling.
  const Totals& settle(const Layout& layout, const std::vector<double>& usual_coverage);

  // Empties a column of the window that belongs to no event.
  double take(size_t column) { return std::exchange(window_[column], 0); }

  // Hands over what has not been settled.
  Counts take_window();

 private:
  // The factor for a group's counts, or nothing if its window must go on.
  std::optional<double> scale(const Layout::Group& group);

  Counts window_;
  Totals totals_;
  bool has_unsettled_work_ = false;
};

}  // namespace pmuscope

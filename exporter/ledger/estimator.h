#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "base/duration.h"
#include "ledger/row.h"

namespace pmuscope {

// All that one CPU did between two readings of the kernel's rows.
struct CpuInterval {
  std::vector<Row> rows;          // tasks, while the hook watched
  Counts idle;                    // the idle task, while the hook watched; may be empty
  Counts unwatched;               // everything between the windows; may be empty
  std::optional<double> idle_ns;  // in the whole interval, by the kernel's own accounting
};
using Interval = std::map<int, CpuInterval>;

// Shares out the work between windows in the proportions that the windows on the same CPU saw.
// The counters never stop, so each CPU's total is measured and only the shares are estimated.
class Estimator {
 public:
  explicit Estimator(Layout layout) : layout_(std::move(layout)) {}

  // Returns the rows to add beside the interval's own.
  std::vector<Row> share_out(Interval interval, Time now);

 private:
  struct Recent {
    Time end;
    Interval interval;
  };

  std::optional<double> busy_ns(int cpu, const CpuInterval& interval);
  void share_cpu(int cpu, const CpuInterval& interval, std::vector<Row>& shares);

  Layout layout_;
  std::deque<Recent> recent_;
  std::map<int, double> busy_carry_ns_;
};

}  // namespace pmuscope

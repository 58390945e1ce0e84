#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "ledger/row.h"

namespace pmuscope {

// All that one CPU did between two readings of the kernel's rows.
struct CpuInterval {
  std::vector<Row> rows;          // tasks, while the hook watched
  std::vector<Row> edges;         // opening and closing the windows, which no gap is like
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

  // An interval's windows stand for its gaps, so they should be about equally dense in it.
  void add(Interval&& interval);

  // The rows for all unwatched work since the last call. The longer that is, the better bursts
  // that the windows saw make up for those that they missed.
  std::vector<Row> share_out();

  size_t waiting_rows() const { return waiting_rows_; }

 private:
  struct Cpu {
    std::deque<std::vector<Row>> windows;  // the latest; in each, the idle task is first
    std::vector<Row> expected;             // in the gaps, by the windows; the idle task is first
    Counts unwatched;
    std::optional<double> busy_ns;  // in the gaps
    double busy_carry_ns = 0;
  };

  void add_gap(Cpu& cpu, const Counts& unwatched);
  std::vector<Counts> share_running(const std::vector<Row>& rows, const Counts& total) const;
  void share_cpu(Cpu& cpu, std::vector<Row>& shares) const;

  Layout layout_;
  std::map<int, Cpu> cpus_;
  size_t waiting_rows_ = 0;
};

}  // namespace pmuscope

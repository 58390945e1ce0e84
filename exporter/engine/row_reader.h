#pragma once

#include <array>
#include <memory>
#include <unordered_map>

#include "ledger/cgroup_filter.h"
#include "ledger/estimator.h"
#include "probe/probe.h"

namespace pmuscope {

// Turns the kernel's rows, which have cgroup ids and raw names, into the ledger's.
class RowReader {
 public:
  explicit RowReader(const CgroupFilter& filter) : filter_(filter) {}

  void learn_path(uint64_t cgroup_id, const std::string& path, Time sent);

  // Empties an epoch that ended at the given time. Unless `by_cpu`, the tasks' rows of all CPUs
  // are summed under the first, which on a large machine makes far fewer.
  Interval take(Probe& probe, unsigned epoch, Time ended, bool by_cpu);

  uint64_t rows_taken(unsigned epoch) const { return rows_taken_.at(epoch); }
  uint64_t pathless_rows() const { return pathless_rows_; }

 private:
  struct KnownPath {
    std::shared_ptr<const std::string> exported;
    Time sent;
  };

  Row row_of(const pmu_row_key& key, Probe::Columns columns);

  const CgroupFilter& filter_;
  std::unordered_map<uint64_t, KnownPath> paths_;  // by cgroup id
  std::array<uint64_t, 2> rows_taken_{};
  uint64_t pathless_rows_ = 0;
};

}  // namespace pmuscope

#pragma once

#include <array>
#include <memory>
#include <unordered_map>

#include "base/duration.h"
#include "ledger/cgroup_filter.h"
#include "ledger/estimator.h"
#include "probe/probe.h"

namespace pmuscope {

// Turns the kernel's rows, which have cgroup ids and raw names, into the ledger's.
class RowReader {
 public:
  RowReader(const CgroupFilter& filter, size_t max_cgroups);

  void learn_path(uint64_t cgroup_id, const std::string& path, uint64_t generation);

  // Empties an epoch that ended at the given time. Unless `by_cpu`, the tasks' rows of all CPUs
  // are summed under the first, which on a large machine makes far fewer.
  Interval take(Probe& probe, unsigned epoch, Time ended, bool by_cpu);

  uint64_t rows_taken(unsigned epoch) const { return rows_taken_.at(epoch); }
  uint64_t pathless_rows() const { return pathless_rows_; }

 private:
  struct KnownPath {
    std::shared_ptr<const std::string> exported;
    uint64_t generation = 0;
  };

  Row row_of(const pmu_row_key& key, Probe::Columns columns);
  void forget_paths(Probe& probe, Time now);

  const CgroupFilter& filter_;
  std::unordered_map<uint64_t, KnownPath> paths_;  // by cgroup id
  size_t most_paths_;
  uint64_t generation_ = 0;
  Time renewed_ = Clock::now();
  std::array<uint64_t, 2> rows_taken_{};
  uint64_t pathless_rows_ = 0;
};

}  // namespace pmuscope

#pragma once

#include <array>
#include <memory>
#include <unordered_map>

#include "base/duration.h"
#include "ledger/cgroup_filter.h"
#include "ledger/ledger.h"
#include "probe/probe.h"

namespace pmuscope {

// The count in a counter's column of a row that was written within the given time. One that no
// CPU could reach, as from a counter that a suspend has reset, is 0.
double credible_count(__u64 column, double seconds);

// Turns the kernel's rows, which have cgroup ids and raw names, into the ledger's.
class RowReader {
 public:
  RowReader(const CgroupFilter& filter, size_t max_cgroups);

  void learn_path(uint64_t cgroup_id, const std::string& path, uint64_t generation);

  // Paths are forgotten by generations: those that were not sent again since the last renewal go.
  // A sweep of all owners must follow.
  bool renewal_is_due(Time now) const;
  bool has_too_many_paths() const { return paths_.size() > most_paths_; }
  void renew_paths(Probe& probe, Time now);

  // Empties an epoch that has ended into the ledger.
  void take(Probe& probe, unsigned epoch, Ledger& ledger, Time now);

  uint64_t pathless_rows() const { return pathless_rows_; }

  // The sums of the first columns, by pmu_thread_count. With a target they can fall.
  const std::array<double, PMU_THREAD_COUNTS>& thread_sums() const { return thread_sums_; }

 private:
  struct KnownPath {
    std::shared_ptr<const CgroupLabel> exported;
    uint64_t generation = 0;
  };

  bool read_counts(Probe::Columns columns, double seconds, Counts& counts);

  const CgroupFilter& filter_;
  std::unordered_map<uint64_t, KnownPath> paths_;  // by cgroup id
  size_t least_most_paths_;
  size_t most_paths_;
  size_t long_path_bytes_ = 0;  // learnt in this generation
  uint64_t generation_ = 0;
  Time renewed_ = Clock::now();
  Time taken_ = Clock::now();
  uint64_t pathless_rows_ = 0;
  std::array<double, PMU_THREAD_COUNTS> thread_sums_{};
};

}  // namespace pmuscope

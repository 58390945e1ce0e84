#pragma once

#include <array>
#include <memory>
#include <unordered_map>

#include "base/clocks.h"
#include "counting/engine/detail_table.h"
#include "counting/engine/sighting_sums.h"
#include "counting/kernel/probe.h"
#include "counting/ledger/cgroup_filter.h"
#include "counting/ledger/ledger.h"

namespace pmuscope {

// The count in a counter's column of a row that was written within the given time. One that no
// CPU could reach, as from a counter that a suspend has reset, is 0.
double credible_count(__u64 column, double seconds);

// Turns the kernel's rows and sightings, which have ids, tokens and raw names, into the ledger's.
class RowReader : public MessageHandler {
 public:
  RowReader(const Clocks& clocks, const CgroupFilter& filter, const ProgramNamer& namer,
            size_t max_cgroups, size_t ledger_columns);

  void on_path(uint64_t cgroup_id, const std::string& path, Time made_at,
               uint64_t generation) override;
  void on_command_line(uint64_t program, uint64_t cgroup_id, std::string_view line,
                       uint64_t generation) override {
    details_.learn_program(program, cgroup_id, line, generation);
  }
  void on_detail(uint64_t detail, uint64_t program, std::string_view thread_name,
                 uint64_t generation) override {
    details_.learn_detail(detail, program, thread_name, generation);
  }
  void on_sighting(const pmu_sighting& sighting) override { sightings_.add(sighting); }
  bool has_too_many_sightings() const { return sightings_.is_full(); }

  // Paths and details are forgotten by generations: those that were not sent again since the last
  // renewal go. A sweep of all owners must follow.
  bool renewal_is_due(Time now) const;
  bool has_too_many_paths() const { return paths_.size() + details_.size() > most_paths_; }
  void renew_paths(Probe& probe, Time now);

  // Empties an epoch that has ended into the ledger.
  void take(Probe& probe, unsigned epoch, Ledger& ledger, Time now);

  // Null if its path has not come.
  SharedLabel label_of(uint64_t cgroup_id) const {
    const auto path = paths_.find(cgroup_id);
    return path == paths_.end() ? nullptr : path->second.exported;
  }

  uint64_t pathless_rows() const { return pathless_rows_; }

  // With a target: by pmu_thread_count, what its threads have counted outside the time slices that
  // the switch hook saw.
  const std::array<double, PMU_SLICE_COUNTS>& unseen_counts() const { return unseen_counts_; }

 private:
  struct KnownPath {
    std::shared_ptr<const CgroupLabel> exported;
    uint64_t generation = 0;
    CgroupBirth birth;  // unknown if its work goes to an ancestor
  };

  bool read_counts(Probe::Columns columns, double seconds, Counts& counts);
  void pass_on_sightings(Ledger& ledger);

  const Clocks& clocks_;
  const CgroupFilter& filter_;
  size_t ledger_columns_;
  std::unordered_map<uint64_t, KnownPath> paths_;  // by cgroup id
  DetailTable details_;
  SightingSums sightings_;
  size_t least_most_paths_;
  size_t most_paths_;
  size_t long_path_bytes_ = 0;  // learnt in this generation
  uint64_t generation_ = 0;
  Time renewed_ = clocks_.now();
  Time taken_ = clocks_.now();
  uint64_t pathless_rows_ = 0;
  std::array<double, PMU_SLICE_COUNTS> unseen_counts_{};
};

}  // namespace pmuscope

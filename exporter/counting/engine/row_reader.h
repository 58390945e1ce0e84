#pragma once

#include <array>
#include <memory>
#include <unordered_map>

#include "base/clocks.h"
#include "counting/engine/label_table.h"
#include "counting/engine/queue_sample_sums.h"
#include "counting/kernel/bpf_programs.h"
#include "counting/ledger/cgroup_filter.h"
#include "counting/ledger/ledger.h"

namespace pmuscope {

// Returns the count in a counter's column of a row that was written within `seconds`. A count that
// no CPU could reach, as from a counter that a suspend has reset, becomes 0.
double credible_count(__u64 column, double seconds);

// Passes the kernel's rows and run-queue samples to the ledger, with paths and labels in place of
// their ids.
class RowReader : public MessageHandler {
 public:
  RowReader(const Clocks& clocks, const CgroupFilter& filter, const ProgramNamer& namer,
            size_t max_cgroups, size_t ledger_columns);

  void on_path(uint64_t cgroup_id, const std::string& path, Time made_at,
               uint64_t generation) override;
  void on_command_line(uint64_t program, uint64_t cgroup_id, std::string_view line,
                       uint64_t generation) override {
    labels_.learn_program(program, cgroup_id, line, generation);
  }
  void on_labels(uint64_t label_id, uint64_t program, std::string_view thread_name,
                 uint64_t generation) override {
    labels_.learn_labels(label_id, program, thread_name, generation);
  }
  void on_queue_sample(const pmu_queue_sample& sample) override { queue_samples_.add(sample); }
  bool has_too_many_queue_samples() const { return queue_samples_.is_full(); }

  // Paths and labels expire by generations. A renewal forgets those that were not sent again since
  // the last renewal, and asks for all that are in use. A sweep with PMU_SWEEP_OWNERS must follow
  // it.
  bool renewal_is_due(Time now) const;
  bool has_too_many_paths() const { return paths_.size() + labels_.size() > path_limit_; }
  void renew_paths(BpfPrograms& bpf, Time now);

  // Moves the rows of an epoch that has ended to the ledger.
  void take(BpfPrograms& bpf, unsigned epoch, Ledger& ledger, Time now);

  // Returns null if the cgroup's path has not arrived.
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
    CgroupBirth birth;  // unknown if the cgroup's work goes to an ancestor
  };

  bool read_counts(BpfPrograms::Columns columns, double seconds, Counts& counts);
  void pass_on_queue_samples(Ledger& ledger);

  const Clocks& clocks_;
  const CgroupFilter& filter_;
  size_t ledger_columns_;
  std::unordered_map<uint64_t, KnownPath> paths_;  // by cgroup id
  LabelTable labels_;
  QueueSampleSums queue_samples_;
  size_t min_path_limit_;
  size_t path_limit_;
  size_t long_path_bytes_ = 0;  // received in this generation
  uint64_t generation_ = 0;
  Time renewed_ = clocks_.now();
  Time taken_ = clocks_.now();
  uint64_t pathless_rows_ = 0;
  std::array<double, PMU_SLICE_COUNTS> unseen_counts_{};
};

}  // namespace pmuscope

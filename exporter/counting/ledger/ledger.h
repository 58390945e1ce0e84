#pragma once

#include <compare>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/duration.h"
#include "counting/ledger/accumulator.h"
#include "counting/ledger/subtree_shares.h"
#include "counting/ledger/wait_split.h"

namespace pmuscope {

struct LedgerOptions {
  size_t max_cgroups = 4096;
  size_t max_processes = 1024;
  Duration retention = std::chrono::minutes(5);
  bool processes = true;
};

using SharedLabel = std::shared_ptr<const CgroupLabel>;

// What a snapshot needs to know besides the rows. The caller looks these facts up first, so that
// the ledger reads no file and takes no other lock.
struct CgroupFacts {
  uint64_t delivered_serial = 0;  // of the latest snapshot that a scraper received in full
  uint64_t names_version = 0;
  // The names of Ledger::cgroups_to_name(names_version). No row may be added after that call.
  std::map<SharedLabel, std::shared_ptr<const CgroupNames>> names;
  // Whether each of Ledger::idle_cgroups() still exists. A cgroup that is not listed is kept.
  std::map<SharedLabel, bool> exists;
  double unix_seconds = 0;  // of the snapshot
};

// The labels that identify a process's series within its cgroup.
struct ProcessKey {
  std::string comm;
  uint32_t pid = 0;
  std::string program;
  std::string thread;

  auto operator<=>(const ProcessKey&) const = default;
};

// Sums rows into capped, monotonic series for the node, its cgroups and their processes.
//
// When a cap is reached, a subtree of cgroups that has far more series than the new series' subtree
// loses one. A series that has been exported cannot just vanish, because a scraper may not have its
// last value yet. It is retired instead: it keeps its value, does not count towards the cap, and is
// removed after the retention time.
class Ledger {
 public:
  // Counting began at the given Unix time.
  Ledger(Layout layout, const LedgerOptions& options, double unix_seconds = 0);

  void add(const Row& row, Time now);

  // Records run-queue samples of a waiting cgroup. A cgroup that has no series is ignored.
  void add(std::string_view waiter, const SampledWait& sampled);

  // Keeps the row's series, if any, from expiring. The row's counts are ignored.
  void note_alive(const Row& row, Time now);

  // The cgroups that have had no process for the retention time. They expire once they are deleted.
  std::vector<SharedLabel> idle_cgroups(Time now) const;

  // The cgroups whose names are needed: the new ones, or all if the names have a new version.
  std::vector<SharedLabel> cgroups_to_name(uint64_t names_version) const;

  // Returns every series' totals. It first removes each series that has been idle for the retention
  // time, provided that a scraper has received its last value.
  Snapshot snapshot(Time now, const CgroupFacts& facts);

 private:
  struct Series {
    Accumulator accumulator;
    Time last_alive{};
    uint64_t changed_in = 0;  // the serial of the last snapshot in which it grew
    bool retired = false;
  };
  using Processes = std::map<ProcessKey, Series>;

  // A cgroup under one set of labels.
  struct LabelSet {
    std::string_view path;
    Series series;
    std::shared_ptr<const CgroupNames> names;  // null until the first snapshot
    Processes processes;
    WaitSplit waits;
  };
  struct Cgroup {
    SharedLabel label;         // null for (other)
    std::list<LabelSet> sets;  // the current labels first
    WaitSamples samples;
    CgroupBirth birth;
  };
  using Cgroups = std::map<std::string_view, Cgroup, std::less<>>;  // keys point into the labels

  Series new_series() const { return {Accumulator(layout_, last_unix_seconds_)}; }
  Cgroup& other_cgroup();
  Cgroup& admit_cgroup(const SharedLabel& label, Time now);
  bool evict_cgroup(Cgroups::iterator victim, Time now);
  bool evict_cgroup_for(std::string_view path, Time now);
  void forget_labels(Cgroup& cgroup, LabelSet& set);

  Series& admit_process(LabelSet& cgroup, const ProcessKey& key);
  bool evict_process_of(LabelSet& cgroup, Time now);
  void evict_process_for(const LabelSet& cgroup, Time now);
  Processes::iterator erase_process(LabelSet& cgroup, Processes::iterator process);

  void rename(Cgroup& cgroup, const std::shared_ptr<const CgroupNames>& named, Time now);
  void expire(Cgroup& cgroup, Time now, const CgroupFacts& facts);
  bool is_idle(const Series& series, Time now) const;
  const Totals& close_window(Series& series);
  CgroupTotals close_window(Cgroup& cgroup, LabelSet& set, const SplitWindow& window);
  std::shared_ptr<const CgroupNames> names_of(const std::string& path) const;

  Layout layout_;
  LedgerOptions options_;
  double last_unix_seconds_;  // of the last snapshot; a newer series was 0 then
  std::optional<Time> last_snapshot_;
  Accumulator node_;
  std::vector<double> node_coverage_;  // by group
  Cgroups cgroups_;
  size_t live_cgroups_ = 0;    // excludes "(other)" and retired series
  size_t live_processes_ = 0;  // excludes "(other)" and retired series
  size_t retired_cgroups_ = 0;
  size_t retired_processes_ = 0;
  std::optional<SubtreeShares> cgroup_shares_;  // built when the cap is first reached
  SubtreeShares process_shares_;
  uint64_t cgroup_overflows_ = 0;
  uint64_t process_overflows_ = 0;
  uint64_t names_version_ = 0;
  uint64_t serial_ = 0;
};

}  // namespace pmuscope

#pragma once

#include <compare>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/duration.h"
#include "counting/ledger/account.h"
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

// What a snapshot needs to know beyond the rows. The caller finds it out first, so that the ledger
// reads no file and takes no other lock.
struct CgroupFacts {
  uint64_t delivered_serial = 0;  // of the latest snapshot that has reached its reader whole
  uint64_t names_version = 0;
  // For each of Ledger::cgroups_to_name(names_version), with no row added since.
  std::map<SharedLabel, std::shared_ptr<const CgroupNames>> names;
  // For Ledger::idle_cgroups(). One that is left out waits for the next snapshot.
  std::map<SharedLabel, bool> exists;
  double unix_seconds = 0;  // of the snapshot
};

// What tells one process's series from another's in a cgroup.
struct ProcessKey {
  std::string comm;
  uint32_t pid = 0;
  std::string program;
  std::string thread;

  auto operator<=>(const ProcessKey&) const = default;
};

// Sums rows into capped, monotonic series for the node, its cgroups and their processes.
//
// At a cap, whoever has far more series than a newcomer gives one up. If that has been shown, some
// reader may yet need its last value, so it is retired: it stands still, beyond the cap, until the
// retention ends it.
class Ledger {
 public:
  // Counting began at the given Unix time.
  Ledger(Layout layout, const LedgerOptions& options, double unix_seconds = 0);

  void add(const Row& row, Time now);

  // Notes why a cgroup was seen waiting. It does nothing for one that has no series.
  void add(std::string_view waiter, const Sighting& sighting);

  // Keeps the row's series from ending, if it has any. Its counts are not looked at.
  void note_alive(const Row& row, Time now);

  // The cgroups that have had no process for the retention. Their series end if they are gone.
  std::vector<SharedLabel> idle_cgroups(Time now) const;

  // The new cgroups, or all if the version is not that of the last snapshot.
  std::vector<SharedLabel> cgroups_to_name(uint64_t names_version) const;

  // A series that has had no sign of life for the retention ends here, once a snapshot with all
  // its work has been delivered.
  Snapshot snapshot(Time now, const CgroupFacts& facts);

 private:
  struct Series {
    Account account;
    Time last_alive{};
    uint64_t changed_in = 0;  // the serial of the last snapshot that had new work of it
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
    WaitEvidence evidence;
    CgroupBirth birth;
  };
  using Cgroups = std::map<std::string_view, Cgroup, std::less<>>;  // keys point into the labels

  Series new_series() const { return {Account(layout_, last_unix_seconds_)}; }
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
  const Totals& settle(Series& series);
  CgroupTotals settle(Cgroup& cgroup, LabelSet& set, const SplitWindow& window);
  std::shared_ptr<const CgroupNames> names_of(const std::string& path) const;

  Layout layout_;
  LedgerOptions options_;
  double last_unix_seconds_;  // of the last snapshot, when no newer series had any work
  std::optional<Time> last_snapshot_;
  Account node_;
  std::vector<double> node_coverage_;  // by group
  Cgroups cgroups_;
  size_t cgroup_count_ = 0;  // these two leave out (other)
  size_t process_count_ = 0;
  size_t retired_cgroups_ = 0;  // those two leave out these
  size_t retired_processes_ = 0;
  std::optional<SubtreeShares> cgroup_shares_;  // from the first time that the cap is met
  SubtreeShares process_shares_;
  uint64_t cgroup_overflows_ = 0;
  uint64_t process_overflows_ = 0;
  uint64_t names_version_ = 0;
  uint64_t serial_ = 0;
};

}  // namespace pmuscope

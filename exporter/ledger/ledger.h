#pragma once

#include <functional>
#include <list>
#include <map>
#include <string>
#include <utility>

#include "base/duration.h"
#include "ledger/account.h"
#include "ledger/subtree_shares.h"

namespace pmuscope {

struct LedgerOptions {
  size_t max_cgroups = 4096;
  size_t max_processes = 1024;
  Duration retention = std::chrono::minutes(5);
  bool processes = true;
};

// What the ledger asks of the world while it takes a snapshot.
struct Surroundings {
  uint64_t delivered_serial = 0;  // of the latest snapshot that has reached its reader whole
  uint64_t names_version = 0;     // names are asked for again when it changes
  std::function<CgroupNames(const std::string& path)> names;
  // Asked only about a cgroup that has had no process for the retention.
  std::function<bool(const std::string& path)> cgroup_exists;
};

// Sums rows into capped, monotonic series for the node, its cgroups and their processes.
//
// At a cap, whoever has far more series than a newcomer gives one up. If that has been shown, some
// reader may yet need its last value, so it is retired: it stands still, beyond the cap, until the
// retention ends it.
class Ledger {
 public:
  Ledger(Layout layout, const LedgerOptions& options);

  void add(const Row& row, Time now);

  // Keeps the row's series from ending, if it has any. Its counts are not looked at.
  void note_alive(const Row& row, Time now);

  // A series that has had no sign of life for the retention ends here, once a snapshot with all
  // its work has been delivered.
  Snapshot snapshot(Time now, const Surroundings& surroundings);

 private:
  struct Series {
    Account account;
    Time last_alive{};
    uint64_t changed_in = 0;  // the serial of the last snapshot that had new work of it
    bool retired = false;
  };
  using ProcessKey = std::pair<std::string, uint32_t>;
  using Processes = std::map<ProcessKey, Series>;

  // A cgroup under one set of labels.
  struct LabelSet {
    std::string_view path;
    Series series;
    std::shared_ptr<const CgroupNames> names;  // null until the first snapshot
    Processes processes;
  };
  struct Cgroup {
    std::shared_ptr<const CgroupLabel> label;  // null for (other)
    std::list<LabelSet> sets;                  // the current labels first
  };
  using Cgroups = std::map<std::string_view, Cgroup, std::less<>>;  // keys point into the labels

  LabelSet& other_cgroup();
  LabelSet& admit_cgroup(const std::shared_ptr<const CgroupLabel>& label, Time now);
  bool evict_cgroup(Cgroups::iterator victim, Time now);
  bool evict_cgroup_for(std::string_view path, Time now);
  void forget_labels(Cgroup& cgroup, LabelSet& set);

  Series& admit_process(LabelSet& cgroup, const ProcessKey& key);
  bool evict_process_of(LabelSet& cgroup, Time now);
  void evict_process_for(const LabelSet& cgroup, Time now);
  Processes::iterator erase_process(LabelSet& cgroup, Processes::iterator process);

  void rename(Cgroup& cgroup, CgroupNames names, Time now);
  void expire(Cgroup& cgroup, Time now, const Surroundings& surroundings);
  const Totals& settle(Series& series);

  Layout layout_;
  LedgerOptions options_;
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

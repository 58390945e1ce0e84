#pragma once

#include <functional>
#include <list>
#include <map>
#include <string>
#include <utility>

#include "base/duration.h"
#include "ledger/snapshot.h"

namespace pmuscope {

struct LedgerOptions {
  size_t max_cgroups = 4096;
  size_t max_processes = 1024;
  Duration retention = std::chrono::minutes(5);
  bool processes = true;
};

// What the ledger asks of the world while it takes a snapshot.
struct Surroundings {
  uint64_t names_version = 0;  // names are asked for again when it changes
  std::function<CgroupNames(const std::string& path)> names;
  // These two are asked only about series that have been idle for the retention.
  std::function<bool(const std::string& path)> cgroup_lives;
  std::function<bool(uint32_t pid, const std::string& comm)> process_lives;
};

// Sums rows into capped, monotonic series for the node, its cgroups and their processes.
class Ledger {
 public:
  Ledger(Layout layout, const LedgerOptions& options);

  void add(const Row& row, Time now);

  // A series ends only here, and only after a snapshot has shown all its work.
  Snapshot snapshot(Time now, const Surroundings& surroundings);

 private:
  struct Series {
    Account account;
    Time last_alive{};
    uint32_t some_pid = 0;
  };
  using ProcessKey = std::pair<std::string, uint32_t>;

  // A cgroup under one set of labels.
  struct LabelSet {
    Series series;
    std::shared_ptr<const CgroupNames> names;  // null until the first snapshot
    std::map<ProcessKey, Series> processes;
  };
  using Cgroup = std::list<LabelSet>;  // the current labels first

  LabelSet& admit_cgroup(const std::string* path);
  Series& admit_process(LabelSet& cgroup, const ProcessKey& key);
  void rename(Cgroup& cgroup, CgroupNames names, Time now);
  void expire(const std::string& path, Cgroup& cgroup, Time now, const Surroundings& surroundings);
  bool has_ended(Series& series, Time now, const std::function<bool()>& lives) const;

  Layout layout_;
  LedgerOptions options_;
  Account node_;
  std::map<std::string, Cgroup, std::less<>> cgroups_;
  size_t cgroup_count_ = 0;  // these two leave out (other)
  size_t process_count_ = 0;
  uint64_t cgroup_overflows_ = 0;
  uint64_t process_overflows_ = 0;
  uint64_t names_version_ = 0;
};

}  // namespace pmuscope

#include "ledger/ledger.h"

#include <algorithm>
#include <tuple>

namespace pmuscope {
namespace {

bool same_series(const CgroupNames& a, const CgroupNames& b) {
  return std::tie(a.workload, a.pod_namespace, a.pod, a.container) ==
         std::tie(b.workload, b.pod_namespace, b.pod, b.container);
}

const std::pair<std::string, uint32_t>& other_process() {
  static const std::pair<std::string, uint32_t> key{kOther, 0};
  return key;
}

}  // namespace

Ledger::Ledger(Layout layout, const LedgerOptions& options)
    : layout_(std::move(layout)), options_(options), node_(layout_) {
  // Events without a group are measured from the start, even if nothing has happened yet.
  node_.add(Counts(layout_.columns));
}

Ledger::LabelSet& Ledger::admit_cgroup(const std::string* path) {
  if (path != nullptr) {
    if (const auto known = cgroups_.find(*path); known != cgroups_.end()) {
      return known->second.front();
    }
    if (cgroup_count_ < options_.max_cgroups) {
      ++cgroup_count_;
      return cgroups_[*path].emplace_front(LabelSet{{Account(layout_)}});
    }
    ++cgroup_overflows_;
  }
  Cgroup& other = cgroups_[std::string(kOther)];
  if (other.empty()) {
    other.push_front({{Account(layout_)},
                      std::make_shared<CgroupNames>(CgroupNames{.workload = std::string(kOther)})});
  }
  return other.front();
}

Ledger::Series& Ledger::admit_process(LabelSet& cgroup, const ProcessKey& key) {
  if (const auto known = cgroup.processes.find(key); known != cgroup.processes.end()) {
    return known->second;
  }
  if (key != other_process()) {
    if (process_count_ >= options_.max_processes) {
      ++process_overflows_;
      return admit_process(cgroup, other_process());
    }
    ++process_count_;
  }
  return cgroup.processes.emplace(key, Series{Account(layout_)}).first->second;
}

void Ledger::add(const Row& row, Time now) {
  node_.add(row.counts);
  LabelSet& cgroup = admit_cgroup(row.cgroup.get());
  cgroup.series.account.add(row.counts);
  cgroup.series.last_alive = now;
  if (!options_.processes) return;
  const bool in_other = cgroup.names && cgroup.names->workload == kOther;
  Series& process =
      admit_process(cgroup, in_other ? other_process() : ProcessKey{row.comm, row.pid});
  process.account.add(row.counts);
  process.last_alive = now;
  process.some_pid = row.some_pid;
}

// New labels make a new series, which counts from 0. What a snapshot has shown stays with the old
// one, and the rest moves, so nothing is lost or shown twice.
void Ledger::rename(Cgroup& cgroup, CgroupNames names, Time now) {
  LabelSet& old = cgroup.front();
  if (old.names && (*old.names == names || (names.pod.empty() && !old.names->pod.empty()))) return;
  if (old.names && !same_series(*old.names, names)) {
    const auto earlier = std::find_if(cgroup.begin(), cgroup.end(), [&](const LabelSet& set) {
      return same_series(*set.names, names);
    });
    if (earlier != cgroup.end()) {
      cgroup.splice(cgroup.begin(), cgroup, earlier);
    } else if (cgroup_count_ < options_.max_cgroups) {
      ++cgroup_count_;
      cgroup.push_front({{Account(layout_)}});
    } else {
      names_version_ = UINT64_MAX;  // no room: try again at the next snapshot
      return;
    }
    const auto move = [now](Series& from, Series& to) {
      to.account.add(from.account.take_window());
      to.last_alive = now;
      to.some_pid = from.some_pid;
    };
    LabelSet& current = cgroup.front();
    move(old.series, current.series);
    for (auto entry = old.processes.begin(); entry != old.processes.end();) {
      auto& [key, process] = *entry;
      // One that no snapshot has shown gives up its place.
      const bool shown = process.account.has_settled();
      if (!shown && key != other_process()) --process_count_;
      if (process.account.has_news()) move(process, admit_process(current, key));
      entry = shown ? std::next(entry) : old.processes.erase(entry);
    }
  }
  cgroup.front().names = std::make_shared<CgroupNames>(std::move(names));
}

bool Ledger::has_ended(Series& series, Time now, const std::function<bool()>& lives) const {
  if (series.account.has_news() || now - series.last_alive < options_.retention) return false;
  series.last_alive = now;
  return !lives();
}

void Ledger::expire(const std::string& path, Cgroup& cgroup, Time now,
                    const Surroundings& surroundings) {
  const LabelSet* const current = &cgroup.front();
  cgroup.remove_if([&](LabelSet& set) {
    const bool ended = has_ended(set.series, now, [&] {
      // The current labels stay first for as long as older ones remain.
      return &set == current &&
             (cgroup.size() > 1 || (path != kOther && surroundings.cgroup_lives(path)));
    });
    for (auto entry = set.processes.begin(); entry != set.processes.end();) {
      const bool is_other = entry->first == other_process();
      const auto lives = [&] {
        return !is_other && surroundings.process_lives(entry->second.some_pid, entry->first.first);
      };
      if (ended || has_ended(entry->second, now, lives)) {
        if (!is_other) --process_count_;
        entry = set.processes.erase(entry);
      } else {
        ++entry;
      }
    }
    if (ended && path != kOther) --cgroup_count_;
    return ended;
  });
}

Snapshot Ledger::snapshot(Time now, const Surroundings& surroundings) {
  const bool names_changed =
      std::exchange(names_version_, surroundings.names_version) != surroundings.names_version;
  Snapshot snapshot{.node = node_.settle(layout_)};
  snapshot.cgroups.reserve(cgroup_count_ + 1);
  for (auto& [path, cgroup] : cgroups_) {
    if (path != kOther && (names_changed || !cgroup.front().names)) {
      rename(cgroup, surroundings.names(path), now);
    }
    expire(path, cgroup, now, surroundings);
    for (LabelSet& set : cgroup) {
      CgroupTotals totals{path, set.names, &set != &cgroup.front(),
                          set.series.account.settle(layout_)};
      totals.processes.reserve(set.processes.size());
      for (auto& [key, process] : set.processes) {
        totals.processes.push_back({key.first, key.second, process.account.settle(layout_)});
      }
      snapshot.cgroups.push_back(std::move(totals));
    }
  }
  std::erase_if(cgroups_, [](const auto& entry) { return entry.second.empty(); });
  snapshot.cgroup_overflows = cgroup_overflows_;
  snapshot.process_overflows = process_overflows_;
  return snapshot;
}

}  // namespace pmuscope

#include "counting/ledger/ledger.h"

#include <algorithm>
#include <functional>
#include <tuple>

namespace pmuscope {
namespace {

bool same_series(const CgroupNames& a, const CgroupNames& b) {
  return std::tie(a.workload, a.pod_namespace, a.pod, a.container) ==
         std::tie(b.workload, b.pod_namespace, b.pod, b.container);
}

const ProcessKey& other_process() {
  static const ProcessKey key{std::string(kOther)};
  return key;
}

ProcessKey process_of(const Row& row) { return {row.comm, row.pid, row.program, row.thread}; }

// This part of a cap is closed to cgroups with very long paths or very many processes, so that they
// cannot crowd out the rest. It is also the limit on retired series.
size_t reserve_of(size_t cap) { return cap / 8; }

// Bounds the time that one eviction takes in a huge subtree.
constexpr int kMaxEvictionCandidates = 1024;

// Calls `take` for the cgroups at or under a path until it returns true.
template <typename Cgroups, typename Take>
bool any_under(Cgroups& cgroups, const std::string& path, const Take& take) {
  if (const auto itself = cgroups.find(path); itself != cgroups.end() && take(itself)) return true;
  const std::string prefix = path + '/';
  auto entry = cgroups.lower_bound(prefix);
  for (int left = kMaxEvictionCandidates;
       left > 0 && entry != cgroups.end() && entry->first.starts_with(prefix); --left) {
    if (take(entry++)) return true;
  }
  return false;
}

// A cgroup that is older than the exporter has no known creation time, so the earliest start of its
// processes stands in. A difference under a second is the wall clock's jitter, and is ignored.
void note_birth(CgroupBirth& known, const CgroupBirth& seen) {
  if (seen.id > known.id || (seen.id == known.id && seen.unix_seconds < known.unix_seconds - 1)) {
    known = seen;
  }
}

template <typename Series>
void add_work(Series& series, const Counts& counts, Time now) {
  series.accumulator.add(counts);
  series.last_alive = now;
}

}  // namespace

Ledger::Ledger(Layout layout, const LedgerOptions& options, double unix_seconds)
    : layout_(std::move(layout)),
      options_(options),
      last_unix_seconds_(unix_seconds),
      node_(layout_, unix_seconds),
      node_coverage_(layout_.groups.size()) {
  // Events without a group are measured from the start, even if nothing has happened yet.
  node_.add(Counts(layout_.columns));
}

Ledger::Cgroup& Ledger::other_cgroup() {
  Cgroup& other = cgroups_[kOther];
  if (other.sets.empty()) {
    other.sets.push_front(
        {kOther, new_series(),
         std::make_shared<CgroupNames>(CgroupNames{.workload = std::string(kOther)})});
  }
  return other;
}

// Returns the cgroup's entry, which is created if there is room, or else "(other)".
Ledger::Cgroup& Ledger::admit_cgroup(const SharedLabel& label, Time now) {
  if (!label) return other_cgroup();
  if (const auto known = cgroups_.find(label->text); known != cgroups_.end()) {
    if (!known->second.sets.front().series.retired) return known->second;
    ++cgroup_overflows_;
    return other_cgroup();
  }
  const size_t cap = options_.max_cgroups;
  const bool is_long = label->text.size() > kMaxCgroupLabelBytes / 2;
  if (live_cgroups_ >= (is_long ? cap - reserve_of(cap) : cap)) {
    ++cgroup_overflows_;
    if (is_long || !evict_cgroup_for(label->text, now)) return other_cgroup();
  }
  ++live_cgroups_;
  if (cgroup_shares_) cgroup_shares_->add(label->text);
  Cgroup& cgroup = cgroups_.emplace(label->text, Cgroup{label}).first->second;
  cgroup.sets.push_front({label->text, new_series()});
  return cgroup;
}

// Retires a cgroup that has been exported. Any other cgroup is erased, and its counts move to
// "(other)", so that the cgroups still add up to the node.
bool Ledger::evict_cgroup(Cgroups::iterator victim, Time now) {
  LabelSet& set = victim->second.sets.front();
  if (set.series.retired) return false;
  if (set.names) {
    if (retired_cgroups_ >= reserve_of(options_.max_cgroups)) return false;
    set.series.retired = true;
    ++retired_cgroups_;
    --live_cgroups_;
    cgroup_shares_->remove(set.path);
    return true;
  }
  const Counts pending = set.series.accumulator.take_window();
  LabelSet& other = other_cgroup().sets.front();
  add_work(other.series, pending, now);
  if (options_.processes) add_work(admit_process(other, other_process()), pending, now);
  forget_labels(victim->second, set);
  cgroups_.erase(victim);
  return true;
}

bool Ledger::evict_cgroup_for(std::string_view path, Time now) {
  if (!cgroup_shares_) {
    cgroup_shares_.emplace();
    for (const auto& [known, cgroup] : cgroups_) {
      if (cgroup.label) cgroup_shares_->add(known);
    }
  }
  const std::optional<std::string> victim_path = cgroup_shares_->victim_for(path);
  return victim_path &&
         any_under(cgroups_, *victim_path, [&](auto victim) { return evict_cgroup(victim, now); });
}

// Takes a label set that is about to be erased out of the caps. It must not be "(other)".
void Ledger::forget_labels(Cgroup& cgroup, LabelSet& set) {
  while (!set.processes.empty()) erase_process(set, set.processes.begin());
  --(set.series.retired ? retired_cgroups_ : live_cgroups_);
  const bool is_current = &set == &cgroup.sets.front();
  if (cgroup_shares_ && is_current && !set.series.retired) cgroup_shares_->remove(set.path);
}

// Returns the process's series, which is created if there is room, or else the cgroup's "(other)".
Ledger::Series& Ledger::admit_process(LabelSet& cgroup, const ProcessKey& key) {
  const auto known = cgroup.processes.find(key);
  if (known != cgroup.processes.end() && !known->second.retired) return known->second;
  if (key != other_process()) {
    const size_t cap = options_.max_processes;
    const bool is_greedy = cgroup.processes.size() > cap / 2;
    if (known != cgroup.processes.end() ||
        live_processes_ >= (is_greedy ? cap - reserve_of(cap) : cap)) {
      ++process_overflows_;
      return admit_process(cgroup, other_process());
    }
    ++live_processes_;
    process_shares_.add(cgroup.path);
  }
  return cgroup.processes.emplace(key, new_series()).first->second;
}

// Evicts a process that was never exported, or else retires the process that has been idle longest.
bool Ledger::evict_process_of(LabelSet& cgroup, Time now) {
  const auto rank = [](const Processes::value_type& entry) {
    const auto& [key, series] = entry;
    return std::tuple(key == other_process() || series.retired, series.accumulator.has_totals(),
                      series.last_alive);
  };
  const auto victim = std::ranges::min_element(cgroup.processes, {}, rank);
  if (victim == cgroup.processes.end() || std::get<0>(rank(*victim))) return false;
  Series& series = victim->second;
  if (series.accumulator.has_totals()) {
    if (retired_processes_ >= reserve_of(options_.max_processes)) return false;
    series.retired = true;
    ++retired_processes_;
    --live_processes_;
    process_shares_.remove(cgroup.path);
  } else {
    add_work(admit_process(cgroup, other_process()), series.accumulator.take_window(), now);
    erase_process(cgroup, victim);
  }
  ++process_overflows_;
  return true;
}

void Ledger::evict_process_for(const LabelSet& cgroup, Time now) {
  const std::optional<std::string> victim_path = process_shares_.victim_for(cgroup.path);
  if (!victim_path) return;
  any_under(cgroups_, *victim_path, [&](auto entry) {
    return std::ranges::any_of(entry->second.sets,
                               [&](LabelSet& set) { return evict_process_of(set, now); });
  });
}

Ledger::Processes::iterator Ledger::erase_process(LabelSet& cgroup, Processes::iterator process) {
  if (process->second.retired) {
    --retired_processes_;
  } else if (process->first != other_process()) {
    --live_processes_;
    process_shares_.remove(cgroup.path);
  }
  return cgroup.processes.erase(process);
}

void Ledger::add(const Row& row, Time now) {
  node_.add(row.counts);
  Cgroup& admitted = admit_cgroup(row.cgroup, now);
  if (admitted.label) note_birth(admitted.birth, row.birth);
  LabelSet& cgroup = admitted.sets.front();
  add_work(cgroup.series, row.counts, now);
  if (!options_.processes) return;
  const bool in_other = cgroup.names && cgroup.names->workload == kOther;
  const ProcessKey key = in_other ? other_process() : process_of(row);
  if (live_processes_ >= options_.max_processes && key != other_process() &&
      !cgroup.processes.contains(key)) {
    evict_process_for(cgroup, now);
  }
  add_work(admit_process(cgroup, key), row.counts, now);
}

void Ledger::add(std::string_view waiter, const SampledWait& sampled) {
  const auto cgroup = cgroups_.find(waiter);
  if (cgroup != cgroups_.end()) cgroup->second.samples.add(sampled);
}

void Ledger::note_alive(const Row& row, Time now) {
  const auto cgroup = row.cgroup ? cgroups_.find(row.cgroup->text) : cgroups_.end();
  if (cgroup == cgroups_.end()) return;
  LabelSet& set = cgroup->second.sets.front();
  if (set.series.retired) return;
  set.series.last_alive = now;
  const auto process = set.processes.find(process_of(row));
  if (process != set.processes.end() && !process->second.retired) process->second.last_alive = now;
}

// New labels start a new series, which counts from 0. Counts that were exported stay with the old
// series and pending counts move to the new one, so nothing is lost or exported twice.
void Ledger::rename(Cgroup& cgroup, const std::shared_ptr<const CgroupNames>& named, Time now) {
  const CgroupNames& names = *named;
  std::list<LabelSet>& sets = cgroup.sets;
  LabelSet& old = sets.front();
  if (old.series.retired) return;
  // A cgroup keeps its pod's names after the pod has been forgotten.
  if (old.names && (*old.names == names || (names.pod.empty() && !old.names->pod.empty()))) return;
  if (old.names && !same_series(*old.names, names)) {
    // Go back to a set that had these labels before, or else start a set.
    const auto earlier = std::ranges::find_if(
        sets, [&](const LabelSet& set) { return same_series(*set.names, names); });
    if (earlier != sets.end()) {
      sets.splice(sets.begin(), sets, earlier);
    } else if (live_cgroups_ < options_.max_cgroups) {
      ++live_cgroups_;
      sets.push_front({old.path, new_series()});
    } else {
      names_version_ = UINT64_MAX;  // no room: try again at the next snapshot
      return;
    }
    // Move the pending counts of the cgroup and of its processes.
    LabelSet& current = sets.front();
    add_work(current.series, old.series.accumulator.take_window(), now);
    for (auto entry = old.processes.begin(); entry != old.processes.end();) {
      const ProcessKey key = entry->first;
      Accumulator& accumulator = entry->second.accumulator;
      const bool has_pending_counts = accumulator.has_pending_counts();
      const Counts pending = accumulator.take_window();
      // A process that was never exported needs no series under the old labels.
      entry = accumulator.has_totals() ? std::next(entry) : erase_process(old, entry);
      if (has_pending_counts) add_work(admit_process(current, key), pending, now);
    }
  }
  sets.front().names = named;
}

bool Ledger::is_idle(const Series& series, Time now) const {
  return now > series.last_alive && now - series.last_alive >= options_.retention;
}

std::vector<SharedLabel> Ledger::idle_cgroups(Time now) const {
  std::vector<SharedLabel> idle;
  for (const auto& [path, cgroup] : cgroups_) {
    if (cgroup.label && is_idle(cgroup.sets.front().series, now)) idle.push_back(cgroup.label);
  }
  return idle;
}

std::vector<SharedLabel> Ledger::cgroups_to_name(uint64_t names_version) const {
  std::vector<SharedLabel> wanted;
  for (const auto& [path, cgroup] : cgroups_) {
    if (cgroup.label && (names_version != names_version_ || !cgroup.sets.front().names)) {
      wanted.push_back(cgroup.label);
    }
  }
  return wanted;
}

// Removes the cgroup's series that are idle and whose last value has been delivered.
void Ledger::expire(Cgroup& cgroup, Time now, const CgroupFacts& facts) {
  const auto may_end = [&](const Series& series) {
    return !series.accumulator.has_pending_counts() &&
           series.changed_in <= facts.delivered_serial && is_idle(series, now);
  };
  const LabelSet* const current = &cgroup.sets.front();
  cgroup.sets.remove_if([&](LabelSet& set) {
    for (auto entry = set.processes.begin(); entry != set.processes.end();) {
      entry = may_end(entry->second) ? erase_process(set, entry) : std::next(entry);
    }
    if (!may_end(set.series)) return false;
    if (&set == current && cgroup.label) {
      // The current label set stays while older sets remain, or while the cgroup exists.
      bool stays = cgroup.sets.size() > 1;
      if (!stays && !set.series.retired) {
        const auto exists = facts.exists.find(cgroup.label);
        if (exists == facts.exists.end()) return false;
        stays = exists->second;
      }
      if (stays) {
        set.series.last_alive = now;
        return false;
      }
    }
    if (cgroup.label) forget_labels(cgroup, set);
    return true;
  });
}

const Totals& Ledger::close_window(Series& series) {
  if (series.accumulator.has_pending_counts()) series.changed_in = serial_;
  return series.accumulator.close_window(layout_, node_coverage_);
}

std::shared_ptr<const CgroupNames> Ledger::names_of(const std::string& path) const {
  const auto cgroup = cgroups_.find(path);
  return cgroup == cgroups_.end() || !cgroup->second.label ? nullptr
                                                           : cgroup->second.sets.front().names;
}

CgroupTotals Ledger::close_window(Cgroup& cgroup, LabelSet& set, const SplitWindow& window) {
  const bool is_current = &set == &cgroup.sets.front();
  CgroupTotals totals{.path = std::string(set.path),
                      .names = set.names,
                      .renamed = !is_current,
                      .totals = close_window(set.series),
                      .made_at = cgroup.birth.unix_seconds};
  if (const std::optional<Layout::Wait>& wait = layout_.wait) {
    if (is_current) {
      set.waits.split(totals.totals.events[wait->event].value_or(0),
                      set.series.accumulator.take(wait->throttled_column), cgroup.samples, window);
    }
    totals.wait_parts = set.waits.wait_parts();
  }
  totals.processes.reserve(set.processes.size());
  for (auto& [key, process] : set.processes) {
    totals.processes.push_back({key.comm, key.pid, close_window(process), key.program, key.thread});
  }
  return totals;
}

Snapshot Ledger::snapshot(Time now, const CgroupFacts& facts) {
  // Name all cgroups first, because a cgroup's wait is labelled with its neighbours' names.
  names_version_ = facts.names_version;
  for (auto entry = cgroups_.begin(); entry != cgroups_.end();) {
    Cgroup& cgroup = entry->second;
    if (const auto names = facts.names.find(cgroup.label); names != facts.names.end()) {
      rename(cgroup, names->second, now);
    }
    expire(cgroup, now, facts);
    entry = cgroup.sets.empty() ? cgroups_.erase(entry) : std::next(entry);
  }

  // Close the node's window, and then every cgroup's and process's.
  for (size_t i = 0; i < layout_.groups.size(); ++i) {
    node_coverage_[i] = node_.coverage(layout_.groups[i]).value_or(node_coverage_[i]);
  }
  Snapshot snapshot{.serial = ++serial_, .node = node_.close_window(layout_, node_coverage_)};
  const SplitWindow window{.now = now,
                           .length = now - std::exchange(last_snapshot_, now).value_or(now),
                           .began = std::exchange(last_unix_seconds_, facts.unix_seconds),
                           .serial = serial_,
                           .delivered_serial = facts.delivered_serial,
                           .retention = options_.retention,
                           .names_of = std::bind_front(&Ledger::names_of, this)};
  snapshot.cgroups.reserve(live_cgroups_ + 1);
  for (auto& [path, cgroup] : cgroups_) {
    for (LabelSet& set : cgroup.sets) snapshot.cgroups.push_back(close_window(cgroup, set, window));
  }
  snapshot.cgroup_overflows = cgroup_overflows_;
  snapshot.process_overflows = process_overflows_;
  return snapshot;
}

}  // namespace pmuscope

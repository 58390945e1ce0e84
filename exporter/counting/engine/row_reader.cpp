#include "counting/engine/row_reader.h"

#include <algorithm>
#include <cstring>

#include "base/text.h"

namespace pmuscope {
namespace {

constexpr uint64_t kRootCgroupId = 1;

// Paths are renewed after this long, or when there are this many more than --cgroup.max.
constexpr Duration kPathLife = std::chrono::minutes(1);
constexpr size_t kSparePaths = 1024;

// The limit for one generation. Beyond it, the work of cgroups with unusually long paths goes to
// "(other)".
constexpr size_t kMaxLongPathBytes = 8 << 20;

std::string comm_of(const pmu_row_key& key) {
  const auto* bytes = reinterpret_cast<const char*>(key.comm);
  std::string_view comm(bytes, ::strnlen(bytes, PMU_COMM_BYTES - 1));
  // The kernel has several threads for each CPU, such as ksoftirqd/7. They lose their suffix, or
  // they would use up the limit on process names.
  if (key.cgroup_id == kRootCgroupId && key.pid == 0) comm = comm.substr(0, comm.find('/', 1));
  return valid_utf8(comm);
}

}  // namespace

double credible_count(__u64 column, double seconds) {
  // A sampled counter may carry over a period that began before the row did.
  constexpr double kMaxPerSecond = 1e11;
  constexpr double kCarriedSeconds = 10;
  const auto count = static_cast<double>(column);
  return count <= kMaxPerSecond * (seconds + kCarriedSeconds) ? count : 0;
}

RowReader::RowReader(const Clocks& clocks, const CgroupFilter& filter, const ProgramNamer& namer,
                     size_t max_cgroups, size_t ledger_columns)
    : clocks_(clocks),
      filter_(filter),
      ledger_columns_(ledger_columns),
      labels_(namer),
      min_path_limit_(max_cgroups + kSparePaths),
      path_limit_(min_path_limit_) {}

void RowReader::on_path(uint64_t cgroup_id, const std::string& path, Time made_at,
                        uint64_t generation) {
  const std::string exported = filter_.exported_path(path);
  CgroupLabel label(exported);
  if (label.text.size() > PMU_USUAL_PATH_BYTES) {
    long_path_bytes_ += label.text.size() + label.raw_path.size();
    if (long_path_bytes_ > kMaxLongPathBytes) return;
  }
  KnownPath& known = paths_[cgroup_id];
  known.generation = generation;
  if (exported == path) known.birth = {cgroup_id, clocks_.unix_seconds_at(made_at)};
  // The ledger shares a label that has not changed.
  if (!known.exported || known.exported->text != label.text) {
    known.exported = std::make_shared<CgroupLabel>(std::move(label));
  }
}

bool RowReader::renewal_is_due(Time now) const {
  return has_too_many_paths() || now - renewed_ >= kPathLife;
}

void RowReader::renew_paths(BpfPrograms& bpf, Time now) {
  bpf.read_messages();
  std::erase_if(paths_,
                [this](const auto& entry) { return entry.second.generation < generation_; });
  labels_.forget_unused(generation_);
  path_limit_ = paths_.size() + labels_.size() + min_path_limit_;
  long_path_bytes_ = 0;
  generation_ = bpf.renew_paths();
  renewed_ = now;
}

// Returns whether the row holds any work.
bool RowReader::read_counts(BpfPrograms::Columns columns, double seconds, Counts& counts) {
  const BpfPrograms::Columns seen = columns.subspan(ledger_columns_);  // empty without a target
  for (size_t i = 0; i < seen.size(); ++i) {
    unseen_counts_[i] += static_cast<double>(columns[i]) - static_cast<double>(seen[i]);
  }
  counts.resize(ledger_columns_);
  // A negative difference is not credible either. On older kernels, a multiplexed counter's times
  // can step back a little.
  for (size_t i = 0; i < counts.size(); ++i) {
    counts[i] = i < PMU_THREAD_COUNTS ? static_cast<double>(columns[i])
                                      : credible_count(columns[i], seconds);
  }
  counts[PMU_NAMES] = 0;
  return std::ranges::any_of(counts, [](double count) { return count != 0; });
}

void RowReader::take(BpfPrograms& bpf, unsigned epoch, Ledger& ledger, Time now) {
  const double seconds = to_seconds(now - std::exchange(taken_, now));
  bpf.read_messages();
  Row row;
  bpf.take_rows(epoch, [&](const pmu_row_key& key, BpfPrograms::Columns columns) {
    const auto path = paths_.find(key.cgroup_id);
    row.cgroup = path == paths_.end() ? nullptr : path->second.exported;
    row.comm = comm_of(key);
    row.pid = key.pid;
    row.birth = path == paths_.end() ? CgroupBirth() : path->second.birth;
    labels_.name(key.label_id, row);
    if (read_counts(columns, seconds, row.counts)) {
      if (!row.cgroup) ++pathless_rows_;
      ledger.add(row, now);
    } else {
      ledger.note_alive(row, now);
    }
  });
  Row fallback;
  bpf.take_fallback_rows(epoch, [&](BpfPrograms::Columns columns) {
    if (read_counts(columns, seconds, fallback.counts)) ledger.add(fallback, now);
  });
  pass_on_queue_samples(ledger);
}

// Gives each run-queue sample its cause. Cgroups that are exported as one count as one here too.
void RowReader::pass_on_queue_samples(Ledger& ledger) {
  const auto text_of = [this](uint64_t cgroup_id) {
    const auto path = paths_.find(cgroup_id);
    return path == paths_.end() ? kOther : std::string_view(path->second.exported->text);
  };
  for (const auto& [pair, sum] : queue_samples_.take()) {
    const std::string_view waiter = text_of(pair.waiter);
    const std::string_view running = text_of(pair.running);
    if (waiter == kOther) continue;
    SampledWait sample{.ns = sum.ns, .count = sum.count};
    if (running == waiter) {
      sample.cause = WaitCause::kSelf;
    } else if (pair.yields) {
      sample.cause = WaitCause::kYielding;
    } else {
      sample.by_cgroup = running;
    }
    ledger.add(waiter, sample);
  }
}

}  // namespace pmuscope

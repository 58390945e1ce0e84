#include "engine/row_reader.h"

#include <algorithm>
#include <cstring>

#include "base/text.h"

namespace pmuscope {
namespace {

constexpr uint64_t kRootCgroupId = 1;

// Paths are renewed after this long, or when there are this many more than can be exported.
constexpr Duration kPathLife = std::chrono::minutes(1);
constexpr size_t kSparePaths = 1024;

struct KeyBytes {
  static std::string_view of(const pmu_row_key& key) {
    return {reinterpret_cast<const char*>(&key), sizeof(key)};
  }
  size_t operator()(const pmu_row_key& key) const { return std::hash<std::string_view>()(of(key)); }
  bool operator()(const pmu_row_key& a, const pmu_row_key& b) const { return of(a) == of(b); }
};

void add_columns(Counts& counts, Probe::Columns columns) {
  counts.resize(columns.size());
  for (size_t i = 0; i < columns.size(); ++i) {
    // A multiplexed counter's times can step back by a little on older kernels.
    counts[i] += static_cast<double>(std::max<int64_t>(0, static_cast<int64_t>(columns[i])));
  }
  counts[PMU_FIRST_PID] = 0;
}

std::string comm_of(const pmu_row_key& key) {
  const auto* bytes = reinterpret_cast<const char*>(key.comm);
  std::string_view comm(bytes, ::strnlen(bytes, PMU_COMM_BYTES - 1));
  // The kernel has several threads for each CPU, such as ksoftirqd/7, which would fill the cap.
  if (key.cgroup_id == kRootCgroupId && key.pid == 0) comm = comm.substr(0, comm.find('/', 1));
  return valid_utf8(comm);
}

}  // namespace

RowReader::RowReader(const CgroupFilter& filter, size_t max_cgroups)
    : filter_(filter), most_paths_(max_cgroups + kSparePaths) {}

void RowReader::learn_path(uint64_t cgroup_id, const std::string& path, uint64_t generation) {
  paths_[cgroup_id] = {std::make_shared<std::string>(valid_utf8(filter_.exported_path(path))),
                       generation};
}

// Rows from before a renewal need the old paths, so those are kept until the next epoch is taken.
void RowReader::forget_paths(Probe& probe, Time now) {
  std::erase_if(paths_,
                [this](const auto& entry) { return entry.second.generation < generation_; });
  if (paths_.size() <= most_paths_ && now - renewed_ < kPathLife) return;
  generation_ = probe.renew_paths();
  renewed_ = now;
}

Row RowReader::row_of(const pmu_row_key& key, Probe::Columns columns) {
  const auto path = paths_.find(key.cgroup_id);
  if (path == paths_.end()) ++pathless_rows_;
  return {.cgroup = path == paths_.end() ? nullptr : path->second.exported,
          .comm = comm_of(key),
          .pid = key.pid,
          .some_pid = static_cast<uint32_t>(columns[PMU_FIRST_PID])};
}

Interval RowReader::take(Probe& probe, unsigned epoch, Time ended, bool by_cpu) {
  Interval interval;
  std::unordered_map<pmu_row_key, size_t, KeyBytes, KeyBytes> places;
  probe.read_messages();
  probe.take_rows(epoch, [&](pmu_row_key key, Probe::Columns columns) {
    ++rows_taken_.at(epoch);
    if (!by_cpu) key.cpu = 0;
    CpuInterval& work = interval[static_cast<int>(key.cpu)];
    std::vector<Row>& rows = (key.pid & PMU_PID_EDGE) != 0 ? work.edges : work.rows;
    const size_t place = places.try_emplace(key, rows.size()).first->second;
    key.pid &= ~PMU_PID_EDGE;
    if (place == rows.size()) rows.push_back(row_of(key, columns));
    add_columns(rows[place].counts, columns);
  });
  probe.take_fixed_rows(epoch, PMU_ROW_SPILLED, [&](int cpu, Probe::Columns columns) {
    add_columns(interval[cpu].rows.emplace_back().counts, columns);
  });
  probe.take_fixed_rows(epoch, PMU_ROW_IDLE, [&](int cpu, Probe::Columns columns) {
    add_columns(interval[cpu].idle, columns);
  });
  probe.take_fixed_rows(epoch, PMU_ROW_UNWATCHED, [&](int cpu, Probe::Columns columns) {
    add_columns(interval[cpu].unwatched, columns);
  });
  forget_paths(probe, ended);
  return interval;
}

}  // namespace pmuscope

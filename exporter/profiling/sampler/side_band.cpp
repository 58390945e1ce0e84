#include "profiling/sampler/side_band.h"

#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <ctime>
#include <optional>

#include "base/duration.h"
#include "base/error.h"

namespace pmuscope {
namespace {

constexpr size_t kSideBandPages = 64;

// The layouts in <linux/perf_event.h>. Each record ends with its time.
struct MapRecord {
  perf_event_header header;
  uint32_t pid, tid;
  uint64_t start, length, file_offset;
  uint32_t device_major, device_minor;
  uint64_t inode, inode_generation;
  uint32_t protection, flags;
};

struct TaskRecord {
  perf_event_header header;
  uint32_t pid, parent_pid, tid;  // a comm record has only `pid` in the same place
};

struct LostRecord {
  perf_event_header header;
  uint64_t id, lost;
};

struct ThrottleRecord {
  perf_event_header header;
  uint64_t time_ns, id;
};

template <typename Record>
Record record_at(const perf_event_header* header, size_t offset = 0) {
  Record record;
  std::memcpy(&record, reinterpret_cast<const char*>(header) + offset, sizeof(record));
  return record;
}

std::optional<MemoryChange> parse_memory_change(const perf_event_header* header) {
  const auto task = record_at<TaskRecord>(header);
  MemoryChange change{.time_ns = record_at<uint64_t>(header, header->size - sizeof(uint64_t)),
                      .pid = task.pid};
  if (header->type == PERF_RECORD_MMAP2) {
    const auto map = record_at<MapRecord>(header);
    change.mapping = {map.start,       map.start + map.length,
                      map.file_offset, makedev(map.device_major, map.device_minor),
                      map.inode,       reinterpret_cast<const char*>(header) + sizeof(map)};
  } else if (header->type == PERF_RECORD_FORK && task.tid == task.pid) {
    change.kind = MemoryChange::Kind::kFork;
    change.parent_pid = task.parent_pid;
  } else if (header->type == PERF_RECORD_COMM && (header->misc & PERF_RECORD_MISC_COMM_EXEC)) {
    change.kind = MemoryChange::Kind::kExec;
  } else {
    return std::nullopt;
  }
  return change.pid == 0 ? std::nullopt : std::optional(std::move(change));
}

// A dummy event counts nothing and only produces side-band records.
perf_event_attr side_band_event() {
  perf_event_attr attr{};
  attr.size = sizeof(attr);
  attr.type = PERF_TYPE_SOFTWARE;
  attr.config = PERF_COUNT_SW_DUMMY;
  attr.sample_period = 1;
  attr.sample_type = PERF_SAMPLE_TIME;
  attr.sample_id_all = 1;
  attr.use_clockid = 1;
  attr.clockid = CLOCK_MONOTONIC;
  attr.mmap = attr.mmap2 = attr.comm = attr.comm_exec = attr.task = 1;
  attr.watermark = attr.wakeup_watermark = 1;
  return attr;
}

}  // namespace

SideBand::SideBand(const bpf_map* table, CpuList cpus) : cpus_(std::move(cpus)) {
  perf_event_attr attr = side_band_event();
  perf_buffer_raw_opts options{.sz = sizeof(options),
                               .cpu_cnt = static_cast<int>(cpus_.size()),
                               .cpus = cpus_.data(),
                               .map_keys = cpus_.data()};
  buffer_.reset(
      perf_buffer__new_raw(bpf_map__fd(table), kSideBandPages, &attr, on_record, this, &options));
  if (!buffer_) {
    throw system_failure("watch for new mappings", errno,
                         "raise `ulimit -l` or kernel.perf_event_mlock_kb");
  }
}

void SideBand::watch_throttling(const Fd& event, int cpu) const {
  const auto index = static_cast<size_t>(std::ranges::find(cpus_, cpu) - cpus_.begin());
  const int buffer = perf_buffer__buffer_fd(buffer_.get(), index);
  if (::ioctl(event.get(), PERF_EVENT_IOC_SET_OUTPUT, buffer) != 0) {
    throw system_failure("watch for throttling", errno, "choose another event with -e");
  }
}

bpf_perf_event_ret SideBand::on_record(void* self, int /*cpu*/, perf_event_header* header) {
  SideBand& band = *static_cast<SideBand*>(self);
  if (header->type == PERF_RECORD_LOST) {
    band.losses_.memory_changes += record_at<LostRecord>(header).lost;
  } else if (header->type == PERF_RECORD_THROTTLE) {
    const auto record = record_at<ThrottleRecord>(header);
    band.throttled_since_ns_[record.id] = record.time_ns;
    ++band.losses_.throttles;
  } else if (header->type == PERF_RECORD_UNTHROTTLE) {
    const auto record = record_at<ThrottleRecord>(header);
    if (const auto since = band.throttled_since_ns_.extract(record.id)) {
      band.losses_.throttled_seconds += to_seconds(Duration(record.time_ns - since.mapped()));
    }
  } else if (std::optional<MemoryChange> change = parse_memory_change(header)) {
    band.changes_.push_back(std::move(*change));
  }
  return LIBBPF_PERF_EVENT_CONT;
}

std::vector<MemoryChange> SideBand::take_changes() {
  const uint64_t now_ns = monotonic_ns();
  // Polling is what clears a perf buffer's readiness.
  perf_buffer__poll(buffer_.get(), 0);
  perf_buffer__consume(buffer_.get());
  // A change from after `now_ns` waits for the next call, because an earlier change may have been
  // written to a buffer that was already read.
  std::ranges::stable_sort(changes_, {}, &MemoryChange::time_ns);
  const auto later = std::ranges::upper_bound(changes_, now_ns, {}, &MemoryChange::time_ns);
  std::vector<MemoryChange> due(std::move_iterator(changes_.begin()), std::move_iterator(later));
  changes_.erase(changes_.begin(), later);
  return due;
}

}  // namespace pmuscope

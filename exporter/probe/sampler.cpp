#include "probe/sampler.h"

#include <bpf/bpf.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <ctime>
#include <map>
#include <optional>
#include <tuple>
#include <unordered_map>

#include "base/error.h"
#include "bpf/sample_abi.h"
#include "probe/loader.h"
#include "sample.skel.h"

namespace pmuscope {
namespace {

constexpr size_t kMaxSampledAddresses = 1 << 20;
constexpr size_t kMaxSampledStacks = 1 << 18;
constexpr uint64_t kAddressesToEmptyAt = 2048;
constexpr size_t kMemoryChangePages = 64;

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
  uint32_t pid, parent_pid;  // in a comm record, the second is the thread
};

struct LostRecord {
  perf_event_header header;
  uint64_t id, lost;
};

template <typename Record>
Record record_at(const perf_event_header* header, size_t offset = 0) {
  Record record;
  std::memcpy(&record, reinterpret_cast<const char*>(header) + offset, sizeof(record));
  return record;
}

std::optional<MemoryChange> parse_memory_change(const perf_event_header* header) {
  MemoryChange change{.time_ns = record_at<uint64_t>(header, header->size - sizeof(uint64_t)),
                      .pid = record_at<TaskRecord>(header).pid};
  if (header->type == PERF_RECORD_MMAP2) {
    const auto map = record_at<MapRecord>(header);
    change.mapping = {map.start,       map.start + map.length,
                      map.file_offset, makedev(map.device_major, map.device_minor),
                      map.inode,       reinterpret_cast<const char*>(header) + sizeof(map)};
  } else if (header->type == PERF_RECORD_FORK) {
    change.kind = MemoryChange::Kind::kFork;
    change.parent_pid = record_at<TaskRecord>(header).parent_pid;
    if (change.parent_pid == change.pid) return std::nullopt;  // a thread
  } else if (header->type == PERF_RECORD_COMM && (header->misc & PERF_RECORD_MISC_COMM_EXEC)) {
    change.kind = MemoryChange::Kind::kExec;
  } else {
    return std::nullopt;
  }
  return change.pid == 0 ? std::nullopt : std::optional(std::move(change));
}

// An event that counts nothing and reports forks, execs and executable mappings as they happen.
perf_event_attr memory_change_event() {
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

template <typename Key, typename Value, typename Take>
void empty_table(const bpf_map* map, const Take& take) {
  constexpr uint32_t kBatch = 256;
  std::vector<Key> keys(kBatch);
  std::vector<Value> values(kBatch);
  uint32_t position = 0;
  int result = 0;
  for (uint32_t* from = nullptr; result == 0; from = &position) {
    uint32_t count = kBatch;
    result = bpf_map_lookup_and_delete_batch(bpf_map__fd(map), from, &position, keys.data(),
                                             values.data(), &count, nullptr);
    if (result != 0 && result != -ENOENT) throw system_failure("read the samples", -result);
    for (uint32_t i = 0; i < count; ++i) take(keys[i], values[i]);
  }
}

}  // namespace

struct AddressOrder {
  bool operator()(const pmu_address_key& a, const pmu_address_key& b) const {
    return std::tie(a.image_id, a.pid, a.address, a.stack_id) <
           std::tie(b.image_id, b.pid, b.address, b.stack_id);
  }
};

struct CallStack {
  std::vector<uint64_t> frames;
  size_t kernel_frames = 0;
};

struct Sampler::State {
  std::unique_ptr<sample_bpf, void (*)(sample_bpf*)> skeleton{nullptr, sample_bpf__destroy};
  std::unique_ptr<perf_buffer, void (*)(perf_buffer*)> changes{nullptr, perf_buffer__free};
  std::unique_ptr<ring_buffer, void (*)(ring_buffer*)> processes{nullptr, ring_buffer__free};
  std::vector<Link> links;
  std::vector<Fd> events;

  News news;
  SampleLosses losses;
  uint64_t addresses_when_emptied = 0;
  std::map<pmu_address_key, pmu_address_value, AddressOrder> addresses;
  std::unordered_map<uint64_t, CallStack> stacks;

  static bpf_perf_event_ret on_record(void* self, int /*cpu*/, perf_event_header* header) {
    State& state = *static_cast<State*>(self);
    if (header->type == PERF_RECORD_LOST) {
      state.losses.memory_changes += record_at<LostRecord>(header).lost;
    } else if (std::optional<MemoryChange> change = parse_memory_change(header)) {
      state.news.changes.push_back(std::move(*change));
    }
    return LIBBPF_PERF_EVENT_CONT;
  }

  static int on_process(void* self, void* data, size_t /*size*/) {
    const auto& process = *static_cast<const pmu_sampled_process*>(data);
    static_cast<State*>(self)->news.processes.push_back(
        {process.pid, process.parent_pid, process.own_pid, process.uid});
    return 0;
  }

  void watch_processes(CpuList cpus) {
    perf_event_attr attr = memory_change_event();
    perf_buffer_raw_opts options{.sz = sizeof(options),
                                 .cpu_cnt = static_cast<int>(cpus.size()),
                                 .cpus = cpus.data(),
                                 .map_keys = cpus.data()};
    changes.reset(perf_buffer__new_raw(bpf_map__fd(skeleton->maps.memory_changes),
                                       kMemoryChangePages, &attr, on_record, this, &options));
    if (!changes) {
      throw system_failure("watch for new mappings", errno,
                           "raise `ulimit -l` or kernel.perf_event_mlock_kb");
    }
    processes.reset(
        ring_buffer__new(bpf_map__fd(skeleton->maps.new_processes), on_process, this, nullptr));
    if (!processes) throw system_failure("watch for new processes", errno);
  }

  void add_address(pmu_address_key key, const pmu_address_value& value) {
    // Half of the room is kept for samples without a stack, which is all that the tables need.
    if (key.stack_id != 0 && addresses.size() >= kMaxSampledAddresses / 2 &&
        !addresses.contains(key)) {
      key.stack_id = 0;
      losses.stacks += value.count;
    }
    if (const auto found = addresses.find(key); found != addresses.end()) {
      found->second.count += value.count;
      found->second.weight += value.weight;
    } else if (addresses.size() < kMaxSampledAddresses) {
      addresses.emplace(key, value);
    } else {
      losses.samples += value.count;
    }
  }

  void empty_tables() {
    addresses_when_emptied = skeleton->bss->new_addresses;
    empty_table<pmu_address_key, pmu_address_value>(
        skeleton->maps.addresses,
        [&](const auto& key, const auto& value) { add_address(key, value); });
    empty_table<uint64_t, pmu_stack>(skeleton->maps.stacks, [&](uint64_t id, const auto& stack) {
      if (stacks.size() >= kMaxSampledStacks) return;
      stacks[id] = {{stack.frames, stack.frames + stack.depth}, stack.kernel_depth};
    });
  }
};

Sampler::Sampler(const SamplerOptions& options) : state_(std::make_unique<State>()) {
  prepare_libbpf();
  state_->skeleton.reset(sample_bpf__open());
  if (!state_->skeleton) throw system_failure("open the sampling program", errno);
  sample_bpf& skeleton = *state_->skeleton;
  const bool follows = configure_target(skeleton, options.target, options.hierarchy);
  bpf_program__set_autoload(skeleton.progs.notice_exec, follows);
  skeleton.rodata->with_stacks = options.with_stacks;
  if (!options.with_stacks) bpf_map__set_max_entries(skeleton.maps.stacks, 1);
  check_load(sample_bpf__load(&skeleton));

  state_->watch_processes(options.cpus);
  if (!follows) return;
  for (const bpf_program* program :
       {skeleton.progs.follow_free, skeleton.progs.follow_fork, skeleton.progs.notice_exec}) {
    state_->links.push_back(attach(program));
  }
}

Sampler::~Sampler() = default;

void Sampler::start(std::vector<Fd> events) {
  state_->events = std::move(events);
  const int program = bpf_program__fd(state_->skeleton->progs.take_sample);
  for (const Fd& event : state_->events) {
    if (::ioctl(event.get(), PERF_EVENT_IOC_SET_BPF, program) != 0 ||
        ::ioctl(event.get(), PERF_EVENT_IOC_ENABLE, 0) != 0) {
      throw system_failure("attach the sampling program", errno, "choose another event with -e");
    }
  }
}

void Sampler::stop() {
  state_->events.clear();
  state_->empty_tables();
}

std::vector<int> Sampler::descriptors() const {
  return {perf_buffer__epoll_fd(state_->changes.get()),
          ring_buffer__epoll_fd(state_->processes.get())};
}

Sampler::News Sampler::poll() {
  // Polling is what clears a perf buffer's readiness.
  perf_buffer__poll(state_->changes.get(), 0);
  perf_buffer__consume(state_->changes.get());
  ring_buffer__consume(state_->processes.get());
  // A sample that hits an entry just as it is taken is missed, so leave the tables while they last.
  if (state_->skeleton->bss->new_addresses - state_->addresses_when_emptied >=
      kAddressesToEmptyAt) {
    state_->empty_tables();
  }
  return std::exchange(state_->news, {});
}

std::vector<Sample> Sampler::take_samples() {
  std::vector<Sample> samples;
  samples.reserve(state_->addresses.size());
  for (const auto& [key, value] : std::exchange(state_->addresses, {})) {
    Sample sample{.pid = key.pid,
                  .comm = {value.comm, strnlen(value.comm, sizeof(value.comm))},
                  .first_ns = value.first_ns,
                  .count = value.count,
                  .weight = value.weight,
                  .frames = {key.address},
                  .kernel_frames = key.in_kernel};
    const auto stack = state_->stacks.find(key.stack_id);
    if (stack != state_->stacks.end() && !stack->second.frames.empty()) {
      sample.frames = stack->second.frames;
      sample.kernel_frames = stack->second.kernel_frames;
    } else if (key.stack_id != 0) {
      state_->losses.stacks += value.count;
    }
    samples.push_back(std::move(sample));
  }
  return samples;
}

SampleLosses Sampler::losses() const {
  SampleLosses losses = state_->losses;
  losses.samples += state_->skeleton->bss->lost_samples;
  losses.stacks += state_->skeleton->bss->lost_stacks;
  losses.memory_changes += state_->skeleton->bss->unfollowed_children;
  return losses;
}

}  // namespace pmuscope

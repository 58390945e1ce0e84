#include "probe/probe.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <sched.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/error.h"
#include "base/text.h"
#include "count.skel.h"
#include "probe/loader.h"

namespace pmuscope {
namespace {

constexpr size_t kBatchRows = 1024;

void check_call(int result, std::string_view operation) {
  if (result < 0) throw system_failure(operation, -result);
}

std::string path_from_leaf_first(std::string_view names) {
  const std::vector<std::string_view> parts = split(names, '\0');
  std::string path;
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) (path += '/') += *part;
  return path.empty() ? "/" : path;
}

int on_message(void* context, void* data, size_t size) {
  const auto& messages = *static_cast<const ProbeMessages*>(context);
  const auto& header = *static_cast<const pmu_message*>(data);
  if (header.cgroup_id == 0) {
    messages.flush_request();
  } else {
    const std::string_view bytes(static_cast<const char*>(data), size);
    messages.path(header.cgroup_id, path_from_leaf_first(bytes.substr(sizeof(header))),
                  header.generation);
  }
  return 0;
}

}  // namespace

struct Probe::State {
  ProbeOptions options;
  ProbeMessages messages;
  size_t cpus = 0;
  std::unique_ptr<count_bpf, void (*)(count_bpf*)> skeleton{nullptr, count_bpf__destroy};
  std::unique_ptr<ring_buffer, void (*)(ring_buffer*)> ring{nullptr, ring_buffer__free};
  std::vector<Link> links;
  std::vector<Link> hook;
};

bool Probe::kernel_traces_shootdowns() {
  prepare_libbpf();
#ifdef __x86_64__
  return libbpf_find_vmlinux_btf_id("tlb_flush", BPF_TRACE_RAW_TP) > 0;
#else
  return false;  // some define the tracepoint, but only x86 fires it
#endif
}

int Probe::possible_cpus() {
  const int cpus = libbpf_num_possible_cpus();
  if (cpus < 0) throw system_failure("read /sys/devices/system/cpu/possible", -cpus, "mount /sys");
  return cpus;
}

size_t Probe::default_table_rows(size_t cpus, size_t columns) {
  constexpr size_t kRowsPerCpu = 512;
  constexpr size_t kLeastRows = 16384;
  constexpr size_t kMostBytes = 32 << 20;
  constexpr size_t kKernelBytesPerRow = 64 + sizeof(pmu_row_key);
  const size_t affordable = kMostBytes / (kKernelBytesPerRow + columns * sizeof(__u64));
  return std::max(kLeastRows, std::min(cpus * kRowsPerCpu, affordable));
}

Probe::Probe(const ProbeOptions& options, ProbeMessages messages)
    : state_(new State{options, std::move(messages), static_cast<size_t>(possible_cpus())}) {
  prepare_libbpf();
  state_->skeleton.reset(count_bpf__open());
  if (!state_->skeleton) check_load(-errno);
  count_bpf& skeleton = *state_->skeleton;

  skeleton.rodata->process_by = options.process_by;
  skeleton.rodata->counter_count = options.counters;
  skeleton.rodata->leaders = options.leaders;
  const bool follows = configure_target(skeleton, options.target, options.hierarchy);
  bpf_program__set_autoload(skeleton.progs.on_tlb_flush, options.shootdowns);

  const size_t rows = options.table_rows != 0 ? options.table_rows
                                              : default_table_rows(state_->cpus, options.columns);
  for (bpf_map* map : {skeleton.maps.rows0, skeleton.maps.rows1, skeleton.maps.fixed_rows}) {
    bpf_map__set_value_size(map, options.columns * sizeof(__u64));
    if (map != skeleton.maps.fixed_rows) bpf_map__set_max_entries(map, rows);
  }
  // An LRU map sets 128 free entries aside for each CPU.
  bpf_map__set_max_entries(skeleton.maps.announced, 16384 + 128 * state_->cpus);
  bpf_map__set_max_entries(skeleton.maps.counters,
                           std::max<size_t>(1, state_->cpus * options.counters));
  check_load(count_bpf__load(&skeleton));

  state_->ring.reset(ring_buffer__new(message_fd(), on_message, &state_->messages, nullptr));
  if (!state_->ring) throw system_failure("map the BPF ring buffer", errno);

  std::vector<const bpf_program*> programs = {skeleton.progs.on_rename, skeleton.progs.on_move,
                                              skeleton.progs.on_hotplug};
  if (follows) {
    programs.push_back(skeleton.progs.follow_fork);
    programs.push_back(skeleton.progs.follow_free);
  }
  for (const bpf_program* program : programs) state_->links.push_back(attach(program));
}

Probe::~Probe() = default;

uint64_t Probe::renew_paths() {
  auto& generation = state_->skeleton->bss->path_generation;
  generation = generation + 1;
  return generation;
}

void Probe::attach_hook() {
  if (!state_->hook.empty()) return;
  const auto& programs = state_->skeleton->progs;
  state_->hook.push_back(attach(programs.on_switch));
  if (state_->options.shootdowns) state_->hook.push_back(attach(programs.on_tlb_flush));
}

void Probe::detach_hook() { state_->hook.clear(); }

void Probe::set_counters(int cpu, const std::vector<Fd>& counters) {
  const int map = bpf_map__fd(state_->skeleton->maps.counters);
  for (size_t i = 0; i < state_->options.counters; ++i) {
    const auto index = static_cast<uint32_t>(cpu * state_->options.counters + i);
    const int fd = i < counters.size() ? counters[i].get() : -1;
    if (fd < 0) {
      bpf_map_delete_elem(map, &index);
    } else {
      check_call(bpf_map_update_elem(map, &index, &fd, BPF_ANY), "give a counter to BPF");
    }
  }
}

std::optional<pmu_flush_result> Probe::flush(int cpu, uint64_t flags) {
  bpf_test_run_opts run{.sz = sizeof(run),
                        .ctx_in = &flags,
                        .ctx_size_in = sizeof(flags),
                        .flags = BPF_F_TEST_RUN_ON_CPU,
                        .cpu = static_cast<uint32_t>(cpu)};
  // The program that a flush interrupts needs about a microsecond to finish.
  constexpr int kTries = 1000;
  for (int tries = 0; tries < kTries; ++tries) {
    const int result = bpf_prog_test_run_opts(bpf_program__fd(state_->skeleton->progs.flush), &run);
    if (result == -ENXIO) return std::nullopt;
    check_call(result, "flush a CPU's counters");
    if (run.retval != PMU_FLUSH_BUSY) break;
    ::usleep(10);
  }
  return static_cast<pmu_flush_result>(run.retval);
}

void Probe::take_rows(unsigned epoch,
                      const std::function<void(const pmu_row_key&, Columns)>& take) {
  const auto& maps = state_->skeleton->maps;
  const int table = bpf_map__fd(epoch == 0 ? maps.rows0 : maps.rows1);
  const size_t columns = state_->options.columns;
  std::vector<pmu_row_key> keys(kBatchRows);
  std::vector<__u64> values(kBatchRows * columns);
  uint32_t position = 0;
  for (int result = 0; result != -ENOENT;) {
    uint32_t count = kBatchRows;
    result = bpf_map_lookup_and_delete_batch(table, &position, &position, keys.data(),
                                             values.data(), &count, nullptr);
    if (result != -ENOENT) check_call(result, "read the kernel's rows");
    for (size_t i = 0; i < count; ++i) take(keys[i], Columns(values).subspan(i * columns, columns));
  }
}

void Probe::take_fixed_rows(unsigned epoch, pmu_fixed_row kind,
                            const std::function<void(int, Columns)>& take) {
  const int map = bpf_map__fd(state_->skeleton->maps.fixed_rows);
  const uint32_t index = epoch * PMU_FIXED_ROWS + kind;
  const size_t columns = state_->options.columns;
  std::vector<__u64> values(state_->cpus * columns);
  check_call(bpf_map_lookup_elem(map, &index, values.data()), "read the kernel's fixed rows");
  for (size_t cpu = 0; cpu < state_->cpus; ++cpu) {
    const Columns row = Columns(values).subspan(cpu * columns, columns);
    if (row[PMU_CPU_NS] != 0) take(static_cast<int>(cpu), row);
  }
  std::fill(values.begin(), values.end(), 0);
  check_call(bpf_map_update_elem(map, &index, values.data(), BPF_ANY), "zero the fixed rows");
}

std::vector<pmu_cpu_stats> Probe::stats() const {
  std::vector<pmu_cpu_stats> stats(state_->cpus);
  const uint32_t index = 0;
  check_call(bpf_map_lookup_elem(bpf_map__fd(state_->skeleton->maps.stats), &index, stats.data()),
             "read the hook's statistics");
  return stats;
}

size_t Probe::table_rows() const { return bpf_map__max_entries(state_->skeleton->maps.rows0); }

uint64_t Probe::unfollowed_children() const { return state_->skeleton->bss->unfollowed_children; }

int Probe::message_fd() const { return bpf_map__fd(state_->skeleton->maps.messages); }

void Probe::read_messages() {
  check_call(ring_buffer__consume(state_->ring.get()), "read the kernel's messages");
}

}  // namespace pmuscope

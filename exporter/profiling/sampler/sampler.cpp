#include "profiling/sampler/sampler.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstring>
#include <unordered_map>

#include "base/error.h"
#include "counting/kernel/loader.h"
#include "profiling/sampler/records.h"
#include "sample.skel.h"

namespace pmuscope {
namespace {

// A record with a copy of the stack takes about 42 KiB, or 56 with a script's frames. The
// continuous profile's ring holds half a second of them on two busy CPUs, and at least 70 ms on up
// to 128.
uint32_t ring_bytes(bool continuous, size_t cpus) {
  if (!continuous) return 8 << 20;
  return static_cast<uint32_t>(std::bit_ceil(std::clamp<size_t>(cpus, 16, 128)) * (256 << 10));
}

bpf_program* event_program(const sample_bpf& skeleton, size_t event) {
  const std::string name = fmt::format("sample_event_{}", event);
  return bpf_object__find_program_by_name(skeleton.obj, name.c_str());
}

void configure_events(sample_bpf& skeleton, const SamplerOptions& options) {
  bool has_counters = false;
  for (size_t i = 0; i < PMU_MAX_PROFILED; ++i) {
    const bool exists = i < options.events.size();
    bpf_program__set_autoload(event_program(skeleton, i),
                              exists && options.events[i].counters.empty());
    if (!exists) continue;
    if (options.events[i].is_clock) skeleton.rodata->clock_event = i;
    for (const size_t counter : options.events[i].counters) {
      skeleton.rodata->event_of_counter[counter] = i;
      has_counters = true;
    }
  }
  bpf_program__set_autoload(skeleton.progs.sample_counter, has_counters);
  if (has_counters) {
    check_load(bpf_map__reuse_fd(skeleton.maps.shared_overflow, options.counting.state));
  }
  bpf_program__set_autoload(skeleton.progs.sample_shootdown, options.shootdown_period != 0);
  skeleton.rodata->shootdown_period = options.shootdown_period;
}

void configure_copies(sample_bpf& skeleton, bool continuous, size_t cpus) {
  auto& constants = *skeleton.rodata;
  constants.ring_bytes = ring_bytes(continuous, cpus);
  constants.pc_word = kHostArchitecture.pc_word;
  constants.sp_word = kHostArchitecture.word_of(kHostArchitecture.stack_pointer);
  constants.frame_pointer_word = kHostArchitecture.word_of(kHostArchitecture.frame_pointer);
  bpf_map__set_max_entries(skeleton.maps.samples, constants.ring_bytes);
  size_bounce_pages(skeleton.maps.bounce_pages, cpus);
}

void size_tables(sample_bpf& skeleton, bool continuous, size_t cpus) {
  const auto& maps = skeleton.maps;
  const size_t set_aside = 128 * cpus;  // the free entries that an LRU map keeps for each CPU
  bpf_map__set_max_entries(maps.streams, continuous ? 8192 + set_aside : 1);
  bpf_map__set_max_entries(maps.sample_costs, continuous ? 1024 + set_aside : 1);
  bpf_map__set_max_entries(maps.known_processes, (continuous ? 4096 : 8192) + set_aside);
  bpf_map__set_max_entries(maps.notices, continuous ? 64 << 10 : 256 << 10);
  bpf_map__set_max_entries(maps.bursts, ::getpagesize());
  if (!continuous) return;
  for (bpf_map* unused : {maps.addresses_0, maps.addresses_1, maps.stacks_0, maps.stacks_1}) {
    bpf_map__set_max_entries(unused, 1);
  }
}

void listen_to_counters(const sample_bpf& skeleton, const SamplerOptions& options) {
  for (const OverflowSource& event : options.events) {
    for (const size_t counter : event.counters) {
      const auto slot = static_cast<uint32_t>(PMU_LISTENER_SLOT + counter);
      const int program = bpf_program__fd(skeleton.progs.sample_counter);
      check_load(bpf_map_update_elem(options.counting.programs, &slot, &program, BPF_ANY));
    }
  }
}

}  // namespace

Sampler::Sampler(const SamplerOptions& options) : skeleton_(nullptr, sample_bpf__destroy) {
  prepare_libbpf();
  skeleton_.reset(sample_bpf__open());
  if (!skeleton_) throw system_failure("open the sampling program", errno);
  sample_bpf& skeleton = *skeleton_;
  const size_t cpus = possible_cpus();
  skeleton.rodata->continuous = options.continuous;
  const bool follows = configure_target(skeleton, options.target, options.hierarchy);
  skeleton.rodata->target.pid_namespace = own_pid_namespace();  // pids are reported in it
  bpf_program__set_autoload(skeleton.progs.notice_exec, follows);
  configure_events(skeleton, options);
  configure_copies(skeleton, options.continuous, cpus);
  size_tables(skeleton, options.continuous, cpus);
  check_load(sample_bpf__load(&skeleton));

  name_chosen_tasks(skeleton.maps.chosen, options.target);
  make_bounce_pages(skeleton.maps.bounce_pages);
  listen_to_counters(skeleton, options);
  if (!follows) return;
  for (const bpf_program* program :
       {skeleton.progs.follow_free, skeleton.progs.follow_fork, skeleton.progs.notice_exec}) {
    links_.push_back(pmuscope::attach(program));
  }
}

bool Sampler::attach(size_t event, const Fd& perf_event) const {
  return sample_with(event_program(*skeleton_, event), perf_event);
}

void Sampler::sample_shootdowns(bool enabled) {
  const bpf_program* program = skeleton_->progs.sample_shootdown;
  const bool attaches = enabled && bpf_program__autoload(program);
  shootdowns_ = attaches ? pmuscope::attach(program) : nullptr;
}

pmu_sampler_settings& Sampler::settings() { return skeleton_->bss->settings; }

// A failure is harmless: the cgroup keeps its cost until the next call.
void Sampler::set_sample_cost(uint64_t cgroup_id, uint32_t cost) {
  const int costs = bpf_map__fd(skeleton_->maps.sample_costs);
  if (cost > 1) {
    bpf_map_update_elem(costs, &cgroup_id, &cost, BPF_ANY);
  } else {
    bpf_map_delete_elem(costs, &cgroup_id);
  }
}

int Sampler::samples_fd() const { return bpf_map__fd(skeleton_->maps.samples); }
int Sampler::notices_fd() const { return bpf_map__fd(skeleton_->maps.notices); }
int Sampler::walks_fd() const { return bpf_map__fd(skeleton_->maps.walks); }
int Sampler::bursts_fd() const { return bpf_map__fd(skeleton_->maps.bursts); }
const bpf_map* Sampler::side_band_events() const { return skeleton_->maps.memory_changes; }

unsigned Sampler::active_half() const { return skeleton_->bss->active_half; }
void Sampler::flip_halves() { skeleton_->bss->active_half = 1 - active_half(); }

void Sampler::empty_half(unsigned half, const std::function<void(const Sample&)>& take) {
  const auto& maps = skeleton_->maps;
  constexpr uint32_t kBatch = 256;
  constexpr std::string_view kOperation = "read the samples";
  std::unordered_map<uint64_t, pmu_stack> stacks;
  empty_map<uint64_t, pmu_stack>(half ? maps.stacks_1 : maps.stacks_0, kBatch, kOperation,
                                 [&](uint64_t id, auto stack) { stacks[id] = stack[0]; });
  empty_map<pmu_address_key, pmu_address_value>(
      half ? maps.addresses_1 : maps.addresses_0, kBatch, kOperation,
      [&](const auto& key, auto value) {
        const auto stack = stacks.find(key.stack_id);
        take(sample_of(key, value[0], stack == stacks.end() ? nullptr : &stack->second));
      });
}

std::vector<pmu_sampler_stats> Sampler::stats() const {
  return read_per_cpu<pmu_sampler_stats>(skeleton_->maps.stats, 0, "read the sampler's statistics");
}

uint64_t Sampler::lost_samples() const { return skeleton_->bss->lost_samples; }
uint64_t Sampler::lost_stacks() const { return skeleton_->bss->lost_stacks; }
uint64_t Sampler::unfollowed() const { return skeleton_->bss->unfollowed; }

}  // namespace pmuscope

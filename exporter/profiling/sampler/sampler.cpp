#include "profiling/sampler/sampler.h"

#include <bpf/bpf.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <cerrno>
#include <optional>
#include <unordered_map>

#include "base/error.h"
#include "counting/kernel/loader.h"
#include "counting/kernel/stack_copies.h"
#include "profiling/sampler/side_band.h"
#include "sample.skel.h"

namespace pmuscope {
namespace {

constexpr uint32_t kCopyRingBytes = 8 << 20;
// Long enough for every program that chose the other half to have ended.
constexpr Duration kLeastTurnOfHalf = std::chrono::milliseconds(20);
// Unwinding may be slower than sampling, and the caller has other things to see to.
constexpr Duration kLongestUnwinding = std::chrono::milliseconds(50);
constexpr Duration kLongestLastUnwinding = std::chrono::seconds(5);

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

struct Sampler::State {
  using Ring = std::unique_ptr<ring_buffer, void (*)(ring_buffer*)>;

  SampleSink& sink;
  std::unique_ptr<sample_bpf, void (*)(sample_bpf*)> skeleton{nullptr, sample_bpf__destroy};
  std::optional<SideBand> side_band;
  Ring processes{nullptr, ring_buffer__free};
  Ring copies{nullptr, ring_buffer__free};
  std::vector<Link> links;
  Link shootdowns;
  std::vector<Fd> events;

  uint64_t caught_up_ns = 0;  // the sink has all processes and changes up to this
  uint64_t last_copy_ns = 0;
  uint64_t turn_began_ns = monotonic_ns();  // of the active half
  Time unwind_until;
  bool is_stopping = false;

  Ring open_ring(const bpf_map* map, ring_buffer_sample_fn take) {
    Ring ring(ring_buffer__new(bpf_map__fd(map), take, this, nullptr), ring_buffer__free);
    if (!ring) throw system_failure("read the sampler's ring buffer", errno);
    return ring;
  }

  static int on_process(void* self, void* data, size_t /*size*/) {
    const auto& process = *static_cast<const pmu_sampled_process*>(data);
    static_cast<State*>(self)->sink.add_process(process_of(process));
    return 0;
  }

  static int on_copy(void* self, void* data, size_t /*size*/) {
    State& state = *static_cast<State*>(self);
    const auto& record = *static_cast<const pmu_stack_copy*>(data);
    if (record.value.first_ns > state.caught_up_ns) state.catch_up();
    const bool is_late = Clock::now() > state.unwind_until;
    const StackCopy copy = stack_copy_of(record);
    Sample sample = sample_of(record.key, record.value, &record.stack);
    if (!is_late || !state.is_stopping) sample.copy = &copy;
    state.sink.add_sample(sample);
    state.last_copy_ns = sample.time_ns;
    return is_late && !state.is_stopping ? -EAGAIN : 0;
  }

  void catch_up() {
    caught_up_ns = monotonic_ns();
    ring_buffer__consume(processes.get());
    sink.add_changes(side_band->take_changes());
  }

  // Returns a time before which none is left.
  uint64_t take_copies(Duration longest) {
    const uint64_t now_ns = monotonic_ns();
    unwind_until = Clock::now() + longest;
    return ring_buffer__consume(copies.get()) < 0 ? last_copy_ns : now_ns;
  }

  void empty_half(uint32_t half) {
    const auto& maps = skeleton->maps;
    std::unordered_map<uint64_t, pmu_stack> stacks;
    empty_table<uint64_t, pmu_stack>(half ? maps.stacks_1 : maps.stacks_0,
                                     [&](uint64_t id, const auto& stack) { stacks[id] = stack; });
    empty_table<pmu_address_key, pmu_address_value>(
        half ? maps.addresses_1 : maps.addresses_0, [&](const auto& key, const auto& value) {
          const auto stack = stacks.find(key.stack_id);
          sink.add_sample(sample_of(key, value, stack == stacks.end() ? nullptr : &stack->second));
        });
  }

  // The kernel reads this as a frequency, if the event has one.
  void set_period(uint64_t value) const {
    for (const Fd& event : events) ::ioctl(event.get(), PERF_EVENT_IOC_PERIOD, &value);
  }
};

Sampler::Sampler(const SamplerOptions& options, SampleSink& sink) : state_(new State{sink}) {
  prepare_libbpf();
  state_->skeleton.reset(sample_bpf__open());
  if (!state_->skeleton) throw system_failure("open the sampling program", errno);
  sample_bpf& skeleton = *state_->skeleton;
  const bool follows = configure_target(skeleton, options.target, options.hierarchy);
  bpf_program__set_autoload(skeleton.progs.notice_exec, follows);
  bpf_program__set_autoload(skeleton.progs.take_sample, options.shootdown_period == 0);
  bpf_program__set_autoload(skeleton.progs.take_shootdown, options.shootdown_period != 0);
  skeleton.rodata->shootdown_period = options.shootdown_period;
  configure_stack_copies(skeleton, kCopyRingBytes);
  check_load(sample_bpf__load(&skeleton));
  name_chosen_tasks(skeleton.maps.chosen, options.target);

  make_bounce_pages(skeleton.maps.bounce_pages);
  state_->side_band.emplace(skeleton.maps.memory_changes, options.cpus);
  state_->processes = state_->open_ring(skeleton.maps.new_processes, State::on_process);
  state_->copies = state_->open_ring(skeleton.maps.stack_copies, State::on_copy);
  if (!follows) return;
  for (const bpf_program* program :
       {skeleton.progs.follow_free, skeleton.progs.follow_fork, skeleton.progs.notice_exec}) {
    state_->links.push_back(attach(program));
  }
}

Sampler::~Sampler() = default;

void Sampler::add_event(Fd event, int cpu) {
  state_->side_band->watch_throttling(event, cpu);
  state_->events.push_back(std::move(event));
}

void Sampler::start() {
  const auto& programs = state_->skeleton->progs;
  if (bpf_program__autoload(programs.take_shootdown)) {
    state_->shootdowns = attach(programs.take_shootdown);
  }
  for (const Fd& event : state_->events) {
    if (::ioctl(event.get(), PERF_EVENT_IOC_SET_BPF, bpf_program__fd(programs.take_sample)) != 0 ||
        ::ioctl(event.get(), PERF_EVENT_IOC_ENABLE, 0) != 0) {
      throw system_failure("attach the sampling program", errno, "choose another event with -e");
    }
  }
}

void Sampler::set_clock_period(Duration period) {
  state_->skeleton->bss->clock_period_ns = period.count();
  state_->set_period(period.count());
}

void Sampler::set_frequency(uint64_t hertz) { state_->set_period(hertz); }

std::vector<int> Sampler::descriptors() const {
  return {state_->side_band->descriptor(), ring_buffer__epoll_fd(state_->processes.get()),
          ring_buffer__epoll_fd(state_->copies.get())};
}

void Sampler::poll() {
  State& state = *state_;
  state.catch_up();
  const uint64_t copies_from_ns = state.take_copies(kLongestUnwinding);
  if (state.caught_up_ns < state.turn_began_ns + kLeastTurnOfHalf.count()) return;

  __u32& active = state.skeleton->bss->active_half;
  state.empty_half(1 - active);
  state.sink.forget_before(std::min(copies_from_ns, state.turn_began_ns) -
                           kLeastTurnOfHalf.count());
  active = 1 - active;
  state.turn_began_ns = monotonic_ns();
}

void Sampler::stop() {
  State& state = *state_;
  state.events.clear();
  state.shootdowns.reset();
  state.is_stopping = true;
  state.catch_up();
  state.take_copies(kLongestLastUnwinding);
  state.empty_half(0);
  state.empty_half(1);
}

SampleLosses Sampler::losses() const {
  SampleLosses losses = state_->side_band->losses();
  losses.samples += state_->skeleton->bss->lost_samples;
  losses.stacks += state_->skeleton->bss->lost_stacks;
  return losses;
}

uint64_t Sampler::unfollowed() const { return state_->skeleton->bss->unfollowed; }

}  // namespace pmuscope

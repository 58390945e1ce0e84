#include "profiling/sampler/records.h"

#include <bpf/libbpf.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/error.h"

namespace pmuscope {
namespace {

// The kernel's __u64 is another type of the same size.
std::span<const uint64_t> words_at(const __u64* first, size_t count) {
  return {reinterpret_cast<const uint64_t*>(first), count};
}

ProcessIdentity identity_of(const pmu_identity& identity) {
  return {identity.pid, identity.own_pid, identity.start_ns};
}

StackCopy stack_copy_of(const pmu_sample_record& record) {
  const pmu_stack_copy& raw = record.copy;
  StackCopy copy{
      .inverse_probability = record.inverse_probability,
      .pc = raw.registers[kHostArchitecture.pc_word],
      .thread_pointer = raw.thread_pointer,
      .start = raw.start,
      .end = raw.end,
      .outer_start = raw.outer_start,
      .outer_end = raw.outer_end,
      .go = {raw.is_go_thread != 0, raw.goroutine_sp, raw.goroutine_pc, raw.goroutine_link},
      .words = words_at(raw.words, std::size(raw.words)),
      .has_page = raw.has_page};
  for (size_t number = 0; number < kHostArchitecture.registers; ++number) {
    copy.registers[number] = raw.registers[kHostArchitecture.word_of(number)];
  }
  return copy;
}

void decode_record(const pmu_sample_record& record,
                   const std::function<void(ProfileSample&)>& take) {
  const pmu_sample& raw = record.sample;
  ProfileSample taken{.sample = sample_of(raw.key, raw.value, &raw.stack),
                      .process = process_of(raw.process),
                      .cgroup_id = raw.cgroup_id,
                      .event = static_cast<uint32_t>(raw.event),
                      .image_id = raw.key.image_id,
                      .code_pages = raw.code_pages};
  taken.process.stack_start = raw.stack_start;
  if (record.has_copy == 0) return take(taken);
  const StackCopy copy = stack_copy_of(record);
  taken.sample.copy = &copy;
  taken.sample.is_urgent = record.is_urgent != 0;
  if (record.has_script != 0) {
    const pmu_script_stack& script = record.script;
    taken.sample.walked = {
        true, script.is_whole != 0, script.detail, {script.frames, script.depth}};
  }
  take(taken);
}

}  // namespace

Sample sample_of(const pmu_address_key& key, const pmu_address_value& value,
                 const pmu_stack* stack) {
  auto frames = stack ? words_at(stack->frames, stack->depth) : words_at(&key.address, 1);
  if (key.address == PMU_IN_GUEST) frames = {};
  const size_t in_kernel =
      std::min<size_t>(stack ? key.in_kernel : is_kernel_address(key.address), frames.size());
  const bool has_skid = !frames.empty() && frames[0] != key.address;
  return {.pid = key.pid,
          .tid = key.tid,
          .comm = {value.comm, strnlen(value.comm, sizeof(value.comm))},
          .thread = {value.thread, strnlen(value.thread, sizeof(value.thread))},
          .time_ns = value.first_ns,
          .count = value.count,
          .weight = value.weight,
          .kernel_frames = frames.first(in_kernel),
          .user_frames = frames.subspan(in_kernel),
          .precise_address = has_skid ? key.address : 0,
          .lost_stack = stack == nullptr};
}

SampledProcess process_of(const pmu_sampled_process& process) {
  return {identity_of(process.self), identity_of(process.parent), process.time_ns, process.uid,
          process.runs_parents_code != 0};
}

RingReader::RingReader(int ring_fd, Take take)
    : take_(std::move(take)),
      ring_(ring_buffer__new(ring_fd, on_record, this, nullptr), ring_buffer__free) {
  if (!ring_) throw system_failure("map the sampler's ring buffer", errno);
}

int RingReader::descriptor() const { return ring_buffer__epoll_fd(ring_.get()); }

bool RingReader::read(Duration longest) {
  deadline_ = Clock::now() + longest;
  return ring_buffer__consume(ring_.get()) >= 0;
}

// libbpf reads for as long as records keep coming, unless it is given an error.
int RingReader::on_record(void* self, void* record, size_t /*size*/) {
  const RingReader& reader = *static_cast<RingReader*>(self);
  reader.take_(record);
  return Clock::now() > reader.deadline_ ? -EAGAIN : 0;
}

SampleRing::SampleRing(int ring_fd, std::function<void(ProfileSample&)> take)
    : RingReader(ring_fd, [take = std::move(take)](const void* record) {
        decode_record(*static_cast<const pmu_sample_record*>(record), take);
      }) {}

}  // namespace pmuscope

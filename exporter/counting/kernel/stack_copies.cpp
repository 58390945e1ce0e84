#include "counting/kernel/stack_copies.h"

#include <bpf/bpf.h>
#include <sys/utsname.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "counting/kernel/loader.h"

namespace pmuscope {
namespace {

// The kernel's __u64 is another type of the same size.
std::span<const uint64_t> words_at(const __u64* first, size_t count) {
  return {reinterpret_cast<const uint64_t*>(first), count};
}

ProcessIdentity identity_of(const pmu_identity& identity) {
  return {identity.pid, identity.own_pid, identity.start_ns};
}

}  // namespace

void size_bounce_pages(bpf_map* map) {
  bpf_map__set_max_entries(map, std::max(libbpf_num_possible_cpus(), 1));
  utsname names{};
  ::uname(&names);
  if (::strverscmp(names.release, "6.1") < 0) bpf_map__set_map_flags(map, 0);
}

void make_bounce_pages(const bpf_map* map) {
  const std::array<char, PMU_COPY_PAGE_BYTES> page{};
  for (uint32_t cpu = 0; cpu < bpf_map__max_entries(map); ++cpu) {
    check_load(bpf_map_update_elem(bpf_map__fd(map), &cpu, page.data(), BPF_ANY));
  }
}

Sample sample_of(const pmu_address_key& key, const pmu_address_value& value,
                 const pmu_stack* stack) {
  const auto frames = stack ? words_at(stack->frames, stack->depth) : words_at(&key.address, 1);
  const size_t in_kernel = std::min<size_t>(key.in_kernel, frames.size());
  return {.pid = key.pid,
          .tid = key.tid,
          .comm = {value.comm, strnlen(value.comm, sizeof(value.comm))},
          .thread = {value.thread, strnlen(value.thread, sizeof(value.thread))},
          .time_ns = value.first_ns,
          .count = value.count,
          .weight = value.weight,
          .kernel_frames = frames.first(in_kernel),
          .user_frames = frames.subspan(in_kernel),
          .lost_stack = stack == nullptr};
}

StackCopy stack_copy_of(const pmu_stack_copy& record) {
  StackCopy copy{.inverse_probability = record.odds,
                 .pc = record.registers[kHostArchitecture.pc_word],
                 .start = record.start,
                 .end = record.end,
                 .words = words_at(record.words, std::size(record.words)),
                 .has_page = record.has_page};
  for (size_t number = 0; number < kHostArchitecture.registers; ++number) {
    copy.registers[number] = record.registers[kHostArchitecture.word_of(number)];
  }
  return copy;
}

SampledProcess process_of(const pmu_sampled_process& process) {
  return {identity_of(process.self), identity_of(process.parent), process.time_ns, process.uid,
          process.runs_parents_code != 0};
}

}  // namespace pmuscope

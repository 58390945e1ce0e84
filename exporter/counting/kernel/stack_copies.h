#pragma once

#include <bpf/libbpf.h>

#include "bpf/profiling/sample_abi.h"
#include "profiling/stack/architecture.h"
#include "profiling/stack/samples.h"

// The tool's side of stack_copy.bpf.h. For this module alone, as it exposes libbpf.
namespace pmuscope {

void size_bounce_pages(bpf_map* map);

// Sets the options in an opened skeleton.
template <typename Skeleton>
void configure_stack_copies(Skeleton& skeleton, uint32_t ring_bytes) {
  skeleton.rodata->copy_ring_bytes = ring_bytes;
  bpf_map__set_max_entries(skeleton.maps.stack_copies, ring_bytes);
  skeleton.rodata->pc_word = kHostArchitecture.pc_word;
  skeleton.rodata->sp_word = kHostArchitecture.word_of(kHostArchitecture.stack_pointer);
  size_bounce_pages(skeleton.maps.bounce_pages);
}

// Once it is loaded. Throws Error.
void make_bounce_pages(const bpf_map* map);

// The first two point into their arguments. `stack` is null if it was lost.
Sample sample_of(const pmu_address_key& key, const pmu_address_value& value,
                 const pmu_stack* stack);
StackCopy stack_copy_of(const pmu_stack_copy& record);
SampledProcess process_of(const pmu_sampled_process& process);

}  // namespace pmuscope

// Copies the user's registers and the top of the stack.
#pragma once

#include "bpf/profiling/stack_bounds.bpf.h"

struct pt_regs___copy {
} __attribute__((preserve_access_index));

const volatile __u64 ring_bytes = 0;

// Carries each pmu_sample_record to user space. As the ring fills, copies become rarer.
struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1);  // set at load time
} samples SEC(".maps");

// Linux 5.10 has no bpf_task_pt_regs(). The registers lie at the top of the kernel's stack, whose
// size and padding BTF does not give, so take the place that has the known program counter.
static __noinline __u64 find_user_registers(__u64 user_pc) {
  const __u64 stack = (__u64)BPF_CORE_READ((struct task_struct___copy*)current_task(), stack);
  for (__u64 size = 16 << 10; size <= 64 << 10; size *= 2) {
    for (__u64 padding = 0; padding <= 16; padding += 8) {
      const __u64 place = stack + size - padding - bpf_core_type_size(struct pt_regs___copy);
      if (user_register(place, pc_word) == user_pc) return place;
    }
  }
  return 0;
}

// Copies as much of the two ranges as there is room for, and shortens them to that. It goes page by
// page, so that a page which is not resident does not cost the others.
static __noinline void copy_user_stacks(struct pmu_stack_copy* copy) {
  void* bounce = own_bounce_page();
  const __u64 outer_top = copy->outer_end;
  __u64 top = copy->end;
  __u64* end = &copy->end;
  copy->end = copy->start;
  copy->outer_end = copy->outer_start;
#pragma nounroll
  for (int i = 0; i < PMU_COPY_PAGES; i++) {
    if (*end == top) {
      end = &copy->outer_end;
      top = outer_top;
    }
    const __u64 address = *end;
    const __u64 offset = address & (PMU_COPY_PAGE_BYTES - 1);
    __u64 size = PMU_COPY_PAGE_BYTES - offset;
    if (size > top - address) size = top - address;
    barrier_var(size);
    if (!bounce || size == 0 || size > PMU_COPY_PAGE_BYTES) return;
    void* to = (void*)copy->words + i * PMU_COPY_PAGE_BYTES + offset;
    copy->has_page[i] = bounce_from_user(bounce, to, size, (void*)address);
    *end += size;
  }
}

static __always_inline void copy_registers_and_stack(struct pmu_stack_copy* copy, __u64 registers) {
  __u32 register_bytes = bpf_core_type_size(struct pt_regs___copy);
  if (register_bytes > sizeof(copy->registers)) register_bytes = sizeof(copy->registers);
  bpf_probe_read_kernel(copy->registers, register_bytes, (void*)registers);
  copy->thread_pointer = thread_pointer(registers);
  bound_stacks(copy, copy->registers[sp_word]);
  copy_user_stacks(copy);
}

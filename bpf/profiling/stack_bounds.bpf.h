// Decides which addresses to copy. A copy ends at the top of the stack, where that is known. Go's
// runtime and signal handlers may run on a stack of their own, and their callers are then on a
// second stack, which is called the outer one here.
#pragma once

#include "bpf/bounce_page.bpf.h"
#include "bpf/profiling/sampled_task.bpf.h"

// Each architecture has its program counter in another word of struct pt_regs.
#define IS_X86 (pc_word == 16)
#define IS_ARM64 (pc_word == 32)

// Offsets in the Go runtime's structures: g is a goroutine, and m a thread. They hold for Go 1.18
// to 1.26, but Go 1.25 has removed a word before those that are marked as movable.
#define GO_STACK_LOW 0
#define GO_STACK_HIGH 8
#define GO_STACK_GUARD 16      // an address a little above the stack's low end
#define GO_THREAD 48           // g.m
#define GO_SAVED_SP 56         // g.sched.sp
#define GO_SAVED_PC 64         // g.sched.pc
#define GO_SAVED_LINK 88       // g.sched.lr, movable
#define GO_SYSTEM_GOROUTINE 0  // m.g0, which has the system stack
#define GO_USER_GOROUTINE 184  // m.curg, movable

#define GO_MAX_GUARD_BYTES (16 << 10)
#define GO_SYSTEM_SLACK 256       // a thread's first frame lies above what Go takes for the top
#define GO_USUAL_STACK (8 << 10)  // few goroutines use more of their stacks

// A signal's frame holds the vector registers, which take up to 11 KiB on x86.
#define MAX_SIGNAL_FRAME_BYTES (16 << 10)
#define SIGNAL_FRAME_ALIGNMENT 16
// Offsets in the kernel's struct ucontext.
#define CONTEXT_STACK_BASE 16
#define CONTEXT_STACK_SIZE 32
#define CONTEXT_SP (IS_X86 ? 160 : IS_ARM64 ? 432 : 192)

struct mm_struct___copy {
  unsigned long start_stack;
  unsigned long start_code;
  unsigned long end_code;
  unsigned long exec_vm;
} __attribute__((preserve_access_index));

struct thread_struct___copy {
  unsigned long fsbase;  // on x86
  struct {
    unsigned long tp_value;
  } uw;  // on arm64
} __attribute__((preserve_access_index));

struct task_struct___copy {
  void* stack;
  struct mm_struct___copy* mm;
  unsigned long sas_ss_sp;
  unsigned long sas_ss_size;
  struct thread_struct___copy thread;
} __attribute__((preserve_access_index));

// Returns 0 if the word cannot be read. It is global so that the verifier goes through it once.
__noinline __u64 user_word(__u64 address) {
  // Most guesses are not pointers at all, and a read that fails costs a fault.
  if (address % sizeof(__u64) != 0 || address < PMU_COPY_PAGE_BYTES) return 0;
  __u64* bounce = own_bounce_page();
  return bounce && bpf_probe_read_user(bounce, sizeof(*bounce), (void*)address) == 0 ? *bounce : 0;
}

static __always_inline __u64 thread_pointer(__u64 registers) {
  struct task_struct___copy* task = (struct task_struct___copy*)current_task();
  if (bpf_core_field_exists(task->thread.fsbase)) return BPF_CORE_READ(task, thread.fsbase);
  if (bpf_core_field_exists(task->thread.uw.tp_value))
    return BPF_CORE_READ(task, thread.uw.tp_value);
  return user_register(registers, 4);  // tp, on riscv64
}

// The C library puts a new thread's own data just above its stack.
__noinline __u64 top_of_stack(__u64 sp, __u64 thread_data) {
  const __u64 main_top = BPF_CORE_READ((struct task_struct___copy*)current_task(), mm, start_stack);
  const __u64 top = main_top >= sp ? main_top + sizeof(__u64) : ~0ULL;
  return thread_data > sp && thread_data < top ? thread_data : top;
}

// Returns the goroutine's m, or 0 if the address is not that of a goroutine.
__noinline __u64 go_thread_of(__u64 goroutine) {
  const __u64 thread = user_word(goroutine + GO_THREAD);
  const __u64 system = user_word(thread + GO_SYSTEM_GOROUTINE);
  if (user_word(system + GO_THREAD) != thread) return 0;
  const __u64 guard = user_word(system + GO_STACK_GUARD) - user_word(system + GO_STACK_LOW);
  return guard > 0 && guard <= GO_MAX_GUARD_BYTES ? thread : 0;
}

// Go code keeps its goroutine in a register. For the sake of C code, it is also in a variable of
// the thread, which is found if the program has no other such variables.
static __always_inline __u64 find_go_thread(const struct pmu_stack_copy* copy, __u64 thread_data) {
  const __u64 thread = go_thread_of(user_word(thread_data + (IS_X86 ? -8 : IS_ARM64 ? 16 : 0)));
  if (thread) return thread;
  // These words are r14, x28 and x27.
  return go_thread_of(IS_X86     ? copy->registers[1]
                      : IS_ARM64 ? copy->registers[28]
                                 : copy->registers[27]);
}

static __noinline void bound_go_stacks(struct pmu_stack_copy* copy, __u64 sp, __u64 thread) {
  copy->is_go_thread = true;
  const __u64 system = user_word(thread + GO_SYSTEM_GOROUTINE);
  const __u64 system_top = user_word(system + GO_STACK_HIGH);
  if (sp >= user_word(system + GO_STACK_LOW) && sp < system_top)
    copy->end = system_top + GO_SYSTEM_SLACK;

  // Find the user's goroutine, by either layout. The scheduler runs without one.
  __u64 moved = 0;
  __u64 goroutine = user_word(thread + GO_USER_GOROUTINE);
  if (user_word(goroutine + GO_THREAD) != thread) {
    moved = sizeof(__u64);
    goroutine = user_word(thread + GO_USER_GOROUTINE + moved);
    if (user_word(goroutine + GO_THREAD) != thread) return;
  }
  const __u64 low = user_word(goroutine + GO_STACK_LOW);
  const __u64 high = user_word(goroutine + GO_STACK_HIGH);
  if (sp >= low && sp < high) {
    copy->goroutine_sp = sp;
    copy->end = high;
    return;
  }

  const __u64 saved_sp = user_word(goroutine + GO_SAVED_SP);
  copy->goroutine_sp = saved_sp ? saved_sp : high;
  copy->goroutine_pc = user_word(goroutine + GO_SAVED_PC);
  copy->goroutine_link = user_word(goroutine + GO_SAVED_LINK + moved);
  // A call of the vDSO does not save the stack pointer there, so the usual part is always copied.
  const __u64 usual = high - low > GO_USUAL_STACK ? high - GO_USUAL_STACK : low;
  copy->outer_start = saved_sp >= low && saved_sp < usual ? saved_sp : usual;
  copy->outer_end = high;
}

// Returns the stack pointer of the code that a signal has interrupted, or 0. The kernel has saved
// it near the top of the alternate stack, in a context that also describes that stack.
__noinline __u64 find_interrupted_sp(__u64 sp, __u64 base, __u64 size) {
  __u64 context = (base + size - CONTEXT_SP) & -SIGNAL_FRAME_ALIGNMENT;
#pragma nounroll
  for (int i = 0; i < MAX_SIGNAL_FRAME_BYTES / SIGNAL_FRAME_ALIGNMENT && context >= sp; i++) {
    if (user_word(context + CONTEXT_STACK_BASE) == base &&
        user_word(context + CONTEXT_STACK_SIZE) == size) {
      return user_word(context + CONTEXT_SP);
    }
    context -= SIGNAL_FRAME_ALIGNMENT;
  }
  return 0;
}

// Sets both ranges of the copy to what is wanted, and its facts about Go. It needs the registers.
static __noinline void bound_stacks(struct pmu_stack_copy* copy, __u64 sp) {
  const __u64 thread_data = copy->thread_pointer;
  copy->start = sp - PMU_RED_ZONE_BYTES;
  copy->end = top_of_stack(sp, thread_data);
  copy->outer_start = copy->outer_end = 0;
  copy->is_go_thread = copy->goroutine_sp = copy->goroutine_pc = copy->goroutine_link = 0;

  struct task_struct___copy* task = (struct task_struct___copy*)current_task();
  const __u64 base = BPF_CORE_READ(task, sas_ss_sp);
  const __u64 size = BPF_CORE_READ(task, sas_ss_size);
  if (sp - base < size) {
    // Without a signal's frame, the program has put the memory to another use.
    const __u64 interrupted_sp = find_interrupted_sp(sp, base, size);
    if (interrupted_sp == 0) return;
    copy->end = base + size;
    copy->outer_start = interrupted_sp - PMU_RED_ZONE_BYTES;
    copy->outer_end = top_of_stack(interrupted_sp, thread_data);
    return;
  }
  const __u64 go_thread = find_go_thread(copy, thread_data);
  if (go_thread) bound_go_stacks(copy, sp, go_thread);
}

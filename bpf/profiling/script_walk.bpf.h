// Walks the frames of an interpreter, as its entry in the table of walks describes. All that it
// reads is untrusted, so each loop has a limit, and user space checks what it gets.
//
// The functions that are not static are global so that the verifier goes through each only once.
#pragma once

#include "bpf/profiling/stack_bounds.bpf.h"
#include "bpf/profiling/walk_abi.h"

// The fields of one object lie close together, so memory is read in aligned blocks of this size.
#define BLOCK_BYTES 128
// On arm64 and riscv64, the C library's data for a thread lies just below its thread pointer.
#define MAX_PTHREAD_BYTES 4096
// Older verifiers go through every turn of a loop, so a long loop is made of short rounds.
#define STEPS_IN_ROUND 32
#define CACHED_THREADS 2048
#define SEEN_SETS 16384

// pmuscope-broker maps this, and writes the walks into it.
struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(map_flags, BPF_F_MMAPABLE);
  __uint(max_entries, PMU_WALK_SLOTS);
  __type(key, __u32);
  __type(value, struct pmu_walk_slot);
} walks SEC(".maps");

struct walk_scratch {
  struct pmu_walk walk;  // a copy, which cannot change during the walk
  __u64 values[PMU_VALUES];
  __u64 check;
  __u64 missed;
  __u64 family;
  __u64 interpreter;  // these two are where the search for the thread has come to
  __u64 link;
  __u64 array_end;
  __u64 has_new_function;
  struct pmu_script_stack stack;
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct walk_scratch);
} walk_scratch SEC(".maps");

// Both are caches without locks. An entry that is wrong or lost only costs a little time.
__u64 thread_states[CACHED_THREADS] = {};  // by thread id
// By a hash of a function: 16 more bits of that hash, for the last four functions that were new.
__u64 seen_functions[SEEN_SETS] = {};

// Runs the loads from `first` up to `end`, where the start loads come before the frame loads.
// Returns false if the frame itself could not be read.
__noinline int run_loads(__u64 first, __u64 end) {
  struct walk_scratch* walker = own_entry(&walk_scratch);
  __u64* block = own_bounce_page();
  if (!walker || !block) return false;
  const struct pmu_load* loads = walker->walk.start;
  __u64 block_address = 1;
  __u64 hash = 0;
#pragma nounroll
  for (__u64 i = 0; i < PMU_MAX_START_LOADS + PMU_MAX_FRAME_LOADS && i < end; i++) {
    const struct pmu_load* load = &loads[i];
    if (i < first || !pmu_load_applies(load, walker->values)) continue;
    const __u64 address = pmu_load_address(load, walker->values);
    const __u64 wanted = address & -BLOCK_BYTES;
    __u64 value = 0;
    if (address != 0 && wanted != block_address)
      block_address = bpf_probe_read_user(block, BLOCK_BYTES, (void*)wanted) == 0 ? wanted : 1;
    if (wanted == block_address) {
      value = pmu_load_field(load, block[address % BLOCK_BYTES / sizeof(__u64)]);
    } else if (load->from == PMU_FRAME) {
      return false;
    } else if (address != 0 && load->check_role != PMU_UNCHECKED) {
      walker->missed |= 1ULL << (i - first);
    }
    walker->values[load->to % PMU_VALUES] = value;
    if (load->check_role == PMU_CHECKED) hash = pmu_hash(hash, value);
  }
  walker->check = hash;
  return true;
}

static __always_inline void begin_frame(struct walk_scratch* walker, __u64 address) {
  __builtin_memset(walker->values, 0, sizeof(walker->values));
  walker->values[PMU_FRAME] = address;
  walker->missed = 0;
}

// Returns whether the start loads lead from the address to a frame.
__noinline int start_at(__u64 address) {
  struct walk_scratch* walker = own_entry(&walk_scratch);
  if (!walker) return false;
  begin_frame(walker, address);
  return run_loads(0, walker->walk.start_count) && walker->values[PMU_NEXT] != 0;
}

// A thread may have several states, of which only one has frames.
__noinline int start_at_own_state(__u64 state, __u64 thread_data) {
  struct walk_scratch* walker = own_entry(&walk_scratch);
  return walker && state != 0 &&
         thread_data - user_word(state + walker->walk.lists.pthread) < MAX_PTHREAD_BYTES &&
         start_at(state);
}

// Goes on through the lists of threads. Returns whether the search is over.
__noinline int search_some_threads(__u64 thread_data) {
  struct walk_scratch* walker = own_entry(&walk_scratch);
  if (!walker) return true;
  const struct pmu_thread_lists* lists = &walker->walk.lists;
#pragma nounroll
  for (int i = 0; i < STEPS_IN_ROUND; i++) {
    const __u64 state = user_word(walker->link);
    if (start_at_own_state(state, thread_data)) return true;
    if (state == 0) walker->interpreter = user_word(walker->interpreter + lists->next_interpreter);
    if (walker->interpreter == 0) return true;
    walker->link =
        state != 0 ? state + lists->next_thread : walker->interpreter + lists->first_thread;
  }
  return false;
}

// This needs no thread-local variable, and so works while the thread has released the GIL.
static __always_inline void start_at_thread_state(struct walk_scratch* walker, __u64 thread_data) {
  __u64* cached = &thread_states[(__u32)bpf_get_current_pid_tgid() % CACHED_THREADS];
  if (start_at_own_state(*cached, thread_data)) return;
  walker->interpreter = user_word(walker->walk.address);
  walker->link = walker->interpreter + walker->walk.lists.first_thread;
#pragma nounroll
  for (int i = 0; i < PMU_MAX_SEARCHED_THREADS / STEPS_IN_ROUND; i++) {
    if (search_some_threads(thread_data)) break;
  }
  *cached = walker->values[PMU_FRAME];
}

// Adds the frame in PMU_NEXT to the stack. Returns whether the walk goes on.
__noinline int add_next_frame(void) {
  struct walk_scratch* walker = own_entry(&walk_scratch);
  if (!walker) return false;
  struct pmu_script_stack* stack = &walker->stack;
  const __u64 address = walker->values[PMU_NEXT];
  const __u16 stride = walker->walk.stride;
  stack->is_whole = stride != 0 ? address == walker->array_end : address == 0;
  if (stack->is_whole || stack->depth >= PMU_MAX_SCRIPT_FRAMES) return false;
  begin_frame(walker, address);
  if (!run_loads(PMU_MAX_START_LOADS, PMU_MAX_START_LOADS + walker->walk.frame_count)) return false;
  if (stride != 0) walker->values[PMU_NEXT] = address + stride;

  struct pmu_script_frame* frame = &stack->frames[stack->depth++ % PMU_MAX_SCRIPT_FRAMES];
  __builtin_memcpy(frame->values, walker->values, sizeof(frame->values));
  frame->check = walker->check;
  frame->missed = walker->missed;

  // A name must be read while its function and its process still exist.
  const __u64 function = pmu_hash(walker->family ^ walker->check, walker->values[PMU_FUNCTION]);
  __u64* seen = &seen_functions[function % SEEN_SETS];
  const __u64 set = *seen;
  const __u16 tag = function >> 48;
  if ((__u16)set != tag && (__u16)(set >> 16) != tag && (__u16)(set >> 32) != tag &&
      set >> 48 != tag) {
    *seen = set << 16 | tag;
    walker->has_new_function = true;
  }
  return true;
}

// Returns whether the walk goes on.
__noinline int add_some_frames(void) {
#pragma nounroll
  for (int i = 0; i < STEPS_IN_ROUND; i++) {
    if (!add_next_frame()) return false;
  }
  return true;
}

static __always_inline bool find_walk(struct walk_scratch* walker) {
  struct mm_struct___copy* memory = BPF_CORE_READ((struct task_struct___copy*)current_task(), mm);
  walker->family = pmu_family(BPF_CORE_READ(memory, start_stack), BPF_CORE_READ(memory, start_code),
                              BPF_CORE_READ(memory, end_code));
  for (int i = 0; i < PMU_WALK_PROBES; i++) {
    const __u32 index = (walker->family + i) % PMU_WALK_SLOTS;
    const struct pmu_walk_slot* slot = bpf_map_lookup_elem(&walks, &index);
    if (slot && slot->family == walker->family)
      return bpf_probe_read_kernel(&walker->walk, sizeof(walker->walk), &slot->walk) == 0;
  }
  return false;
}

enum walk_result { HAS_NO_WALK, WALKED, WALKED_URGENTLY };

// Leaves the frames of the sampled thread in the scratch. `registers` are the user's.
__noinline int walk_script(__u64 registers) {
  struct walk_scratch* walker = own_entry(&walk_scratch);
  if (!walker || !find_walk(walker)) return HAS_NO_WALK;
  const struct pmu_walk* walk = &walker->walk;
  const __u64 thread_data = thread_pointer(registers);
  begin_frame(walker, 0);
  if (walk->origin == PMU_AT_ADDRESS) start_at(walk->address);
  if (walk->origin == PMU_AT_THREAD_POINTER) start_at(thread_data + walk->address);
  if (walk->origin == PMU_AT_THREAD_STATE) start_at_thread_state(walker, thread_data);
  if (walk->origin == PMU_AT_FRAME_POINTER)
    walker->values[PMU_NEXT] = user_register(registers, frame_pointer_word);
  walker->array_end = walker->values[PMU_POSITION] + walker->values[PMU_FLAGS] * sizeof(__u64);
  walker->has_new_function = false;
  walker->stack.depth = 0;
  walker->stack.detail = walker->values[PMU_DETAIL];
#pragma nounroll
  for (int i = 0; i <= PMU_MAX_SCRIPT_FRAMES / STEPS_IN_ROUND && add_some_frames(); i++) continue;
  return walk->is_urgent || walker->has_new_function ? WALKED_URGENTLY : WALKED;
}

static __always_inline void copy_script_stack(struct pmu_script_stack* to) {
  const struct walk_scratch* walker = own_entry(&walk_scratch);
  if (!walker) return;
  __u64 bytes = __builtin_offsetof(struct pmu_script_stack, frames) +
                walker->stack.depth * sizeof(struct pmu_script_frame);
  barrier_var(bytes);
  if (bytes <= sizeof(*to)) bpf_probe_read_kernel(to, bytes, &walker->stack);
}

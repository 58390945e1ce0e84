// Sends cgroup paths and requests for a flush to the exporter.
#pragma once

#include "cgroup.bpf.h"

#define MESSAGE_RING_BYTES (1 << 20)

// The programs write and the exporter reads. A path that does not fit is tried again at the
// cgroup's next new row; until then its work is exported as (other).
struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, MESSAGE_RING_BYTES);
} messages SEC(".maps");

// The exporter raises it before it forgets paths. Those that are still in use are then sent again.
volatile __u64 path_generation = 0;

// The generation in which each cgroup's path was sent. announce writes it and nobody deletes. When
// it is full the oldest entry goes, and that path is merely sent again.
struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1);  // set at load time
  __type(key, __u64);
  __type(value, __u64);
} announced SEC(".maps");

struct path_message {
  struct pmu_message header;
  char names[PMU_MAX_PATH_BYTES + PMU_NAME_BYTES];
};

// Scratch space that is too large for the stack.
struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct path_message);
} path_scratch SEC(".maps");

static __always_inline void request_flush(void) {
  struct pmu_message message = {};
  bpf_ringbuf_output(&messages, &message, sizeof(message), BPF_RB_FORCE_WAKEUP);
}

// Reading the path here gives the host's own, in any cgroup namespace and however short the
// cgroup's life. The function is global so that the verifier walks its loop once.
__noinline int announce(__u64 cgroup_address, __u64 id) {
  const __u64 generation = path_generation;
  const __u64* sent_in = bpf_map_lookup_elem(&announced, &id);
  if (sent_in && *sent_in == generation) return 0;

  const __u32 zero = 0;
  struct path_message* message = bpf_map_lookup_elem(&path_scratch, &zero);
  struct cgroup* cgroup = (struct cgroup*)cgroup_address;
  if (!message || id_of(cgroup, false) != id) return 0;

  // Kept in the map, where the verifier does not follow each value it could take.
  volatile __u64* length = &message->header.generation;
  *length = 0;
  for (int level = 0;; level++) {
    struct cgroup* parent = parent_of(cgroup);
    const __u64 offset = *length;
    if (offset > PMU_MAX_PATH_BYTES) return 0;
    if (!parent) break;
    if (level == PMU_MAX_CGROUP_DEPTH) return 0;
    const long size = bpf_probe_read_kernel_str(message->names + offset, PMU_NAME_BYTES,
                                                BPF_CORE_READ(cgroup, kn, name));
    if (size <= 0) return 0;
    *length = offset + size;
    cgroup = parent;
  }
  const __u64 size = *length;
  if (size > PMU_MAX_PATH_BYTES) return 0;
  message->header = (struct pmu_message){id, generation};
  const bool filling = bpf_ringbuf_query(&messages, BPF_RB_AVAIL_DATA) > MESSAGE_RING_BYTES / 4;
  if (!bpf_ringbuf_output(&messages, message, sizeof(message->header) + size,
                          filling ? BPF_RB_FORCE_WAKEUP : BPF_RB_NO_WAKEUP)) {
    bpf_map_update_elem(&announced, &id, &generation, BPF_ANY);
  }
  return 0;
}

// Sends cgroup paths and requests to the exporter.
#pragma once

#include "cgroup.bpf.h"

#define MESSAGE_RING_BYTES (1 << 20)

// The programs write and the exporter reads. A path that does not fit is tried again by the next
// sweep. The switch hook never writes here.
struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, MESSAGE_RING_BYTES);
} messages SEC(".maps");

// The exporter raises it before it forgets paths. Those that are still in use are then sent again.
volatile __u64 path_generation = 0;

// Each also has all paths sent again.
volatile __u32 cgroup_renames = 0;

// The generation and the renames at which each cgroup's path was sent. announce writes it and
// nobody deletes. When it is full the oldest entry goes, and that path is merely sent again.
struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1);  // set at load time
  __type(key, __u64);
  __type(value, __u64);
} announced SEC(".maps");

struct path_message {
  __u64 users;  // programs can preempt each other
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

// By pmu_request. The programs set them and the exporter clears them.
volatile __u8 requests[PMU_REQUESTS] = {};

static __always_inline void request(enum pmu_request what) {
  if (requests[what]) return;
  requests[what] = 1;
  struct pmu_message message = {};
  bpf_ringbuf_output(&messages, &message, sizeof(message), BPF_RB_FORCE_WAKEUP);
}

static __always_inline bool messages_exceed(__u64 bytes) {
  return bpf_ringbuf_query(&messages, BPF_RB_AVAIL_DATA) > bytes;
}

// Returns false if it is worth trying again. A path past the limits is never sent.
static __always_inline bool send_path(struct path_message* message, struct cgroup* cgroup,
                                      struct pmu_message header) {
  // Kept in the map, where the verifier does not follow each value it could take.
  volatile __u64* length = &message->header.generation;
  *length = 0;
  for (int level = 0;; level++) {
    struct cgroup* parent = parent_of(cgroup);
    const __u64 offset = *length;
    if (offset > PMU_MAX_PATH_BYTES) return true;
    if (!parent) break;
    if (level == PMU_MAX_CGROUP_DEPTH) return true;
    const long size = bpf_probe_read_kernel_str(message->names + offset, PMU_NAME_BYTES,
                                                BPF_CORE_READ(cgroup, kn, name));
    if (size <= 0) return false;
    *length = offset + size;
    cgroup = parent;
  }
  if (*length > PMU_USUAL_PATH_BYTES && messages_exceed(MESSAGE_RING_BYTES / 2)) return false;
  const __u64 wake =
      messages_exceed(MESSAGE_RING_BYTES / 4) ? BPF_RB_FORCE_WAKEUP : BPF_RB_NO_WAKEUP;
  const __u64 size = *length;
  if (size > PMU_MAX_PATH_BYTES) return true;
  message->header = header;
  return !bpf_ringbuf_output(&messages, &message->header, sizeof(header) + size, wake);
}

// Reading the path here gives the host's own, in any cgroup namespace and however short the
// cgroup's life. The function is global so that the verifier walks its loop once.
__noinline int announce(__u64 cgroup_address, __u64 id) {
  const __u64 generation = path_generation;
  const __u64 version = generation << 32 | cgroup_renames;
  const __u64* sent_in = bpf_map_lookup_elem(&announced, &id);
  if (sent_in && *sent_in == version) return 0;

  const __u32 zero = 0;
  struct path_message* message = bpf_map_lookup_elem(&path_scratch, &zero);
  if (!message) return 0;
  __sync_fetch_and_add(&message->users, 1);
  const bool sent =
      *(volatile __u64*)&message->users == 1 &&
      send_path(message, (struct cgroup*)cgroup_address, (struct pmu_message){id, generation});
  __sync_fetch_and_add(&message->users, -1);
  if (sent) {
    bpf_map_update_elem(&announced, &id, &version, BPF_ANY);
  } else {
    request(PMU_WANTS_SWEEP);
  }
  return 0;
}

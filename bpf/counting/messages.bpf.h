// Sends cgroup paths and requests to user space through a ring buffer. program.bpf.h has the other
// messages.
//
// A row holds only a cgroup's id. The path is read here, when a thread of the cgroup is accounted.
// That gives the host's own path, in any cgroup namespace and however short the cgroup's life, and
// user space never has to walk the cgroup tree.
#pragma once

#include "bpf/cgroup.bpf.h"
#include "bpf/counting/stats.bpf.h"

#define MESSAGE_RING_BYTES (1 << 20)

// The programs write and user space reads. A path that does not fit is tried again by the next
// sweep. The switch hook never writes here.
struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, MESSAGE_RING_BYTES);
} messages SEC(".maps");

// User space raises it before it forgets paths. The paths that are still in use are then sent
// again.
volatile __u64 path_generation = 0;

// A rename of any cgroup also causes all paths to be sent again.
volatile __u32 cgroup_renames = 0;

// For each cgroup id and label_id that has been sent, the current_version() at that time. Nothing
// is deleted. When the map is full its oldest entry is evicted, and is merely sent again.
struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1);  // set at load time
  __type(key, __u64);
  __type(value, __u64);
} sent_ids SEC(".maps");

// The creation times of the newest cgroups, by id. on_mkdir writes it.
struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1);  // set at load time
  __type(key, __u64);
  __type(value, __u64);
} creation_times SEC(".maps");

struct path_message {
  __u64 users;  // programs can interrupt each other, and only a sole user may write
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

// One flag for each pmu_request. The programs set them and user space clears them.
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

// User space reads the ring four times a second, and is woken only if the ring fills faster.
static __always_inline __u64 wake_if_filling(void) {
  return messages_exceed(MESSAGE_RING_BYTES / 4) ? BPF_RB_FORCE_WAKEUP : BPF_RB_NO_WAKEUP;
}

static __always_inline __u64 current_version(void) {
  return path_generation << 32 | cgroup_renames;
}

static __always_inline bool was_sent(__u64 id, __u64 version) {
  const __u64* sent_in = bpf_map_lookup_elem(&sent_ids, &id);
  return sent_in && *sent_in == version;
}

static __always_inline void note_sending(__u64 id, __u64 version, bool sent) {
  if (sent) {
    bpf_map_update_elem(&sent_ids, &id, &version, BPF_ANY);
  } else {
    request(PMU_WANTS_SWEEP);
  }
}

// Returns false if the path should be tried again. A path that is too long or too deep is never
// sent.
static __always_inline bool send_path(struct path_message* message, struct cgroup* cgroup,
                                      struct pmu_message header) {
  // The length is kept in the map, where the verifier does not track each value that it could take.
  volatile __u64* length = &message->header.generation;
  *length = 0;
  // Copy the components from the leaf up to the root.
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
  // Unusually long paths leave half of the ring to the others.
  if (*length > PMU_USUAL_PATH_BYTES && messages_exceed(MESSAGE_RING_BYTES / 2)) return false;
  const __u64 wake = wake_if_filling();
  const __u64 size = *length;
  if (size > PMU_MAX_PATH_BYTES) return true;
  message->header = header;
  return !bpf_ringbuf_output(&messages, &message->header, sizeof(header) + size, wake);
}

// Sends a cgroup's path, unless it has been sent in this generation. The function is global so that
// the verifier walks its loop only once.
__noinline int send_path_once(__u64 cgroup_address, __u64 id, __u64 task) {
  const __u64 version = current_version();
  if (was_sent(id, version)) return 0;

  // A cgroup that is older than pmuscope gets the start time of its oldest process, which the sweep
  // reaches first.
  const __u64* created = bpf_map_lookup_elem(&creation_times, &id);
  const __u64 made_ns = created ? *created : BPF_CORE_READ((struct task_struct*)task, start_time);
  struct path_message* message = own_entry(&path_scratch);
  if (!message) return 0;
  __sync_fetch_and_add(&message->users, 1);
  const bool sent = *(volatile __u64*)&message->users == 1 &&
                    send_path(message, (struct cgroup*)cgroup_address,
                              (struct pmu_message){PMU_CGROUP_PATH, id, made_ns, version >> 32});
  __sync_fetch_and_add(&message->users, -1);
  note_sending(id, version, sent);
  return 0;
}

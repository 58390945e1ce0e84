// What the counting programs and the exporter agree on.
#pragma once

#include <linux/types.h>

#define PMU_MAX_COUNTERS 64
#define PMU_COMM_BYTES 16
#define PMU_MAX_CGROUP_DEPTH 64
#define PMU_MAX_PATH_BYTES 4096
#define PMU_NAME_BYTES 256

// A row is an array of __u64: these columns, then each counter's count. A counter that leads a
// hardware group is followed by the group's enabled and running nanoseconds. PMU_FIRST_PID is no
// count: it is the process that began the row.
enum pmu_column { PMU_CPU_NS, PMU_SWITCHES, PMU_SHOOTDOWNS, PMU_FIRST_PID, PMU_FIXED_COLUMNS };
#define PMU_MAX_COLUMNS (PMU_FIXED_COLUMNS + 3 * PMU_MAX_COUNTERS)

// Whose work a row holds. The CPU is part of it, so that no two CPUs write one row.
struct pmu_row_key {
  __u64 cgroup_id;
  __u64 comm[PMU_COMM_BYTES / 8];  // text; zero unless processes are counted
  __u32 pid;                       // zero unless processes are counted by pid
  __u32 cpu;
};
// Set in a key's pid for the exporter's own work at the edges of a window.
#define PMU_PID_EDGE 0x80000000U

// Work that has no key. Each kind has one row for each CPU and epoch.
enum pmu_fixed_row {
  PMU_ROW_UNWATCHED,  // done while the CPU was paused
  PMU_ROW_IDLE,
  PMU_ROW_SPILLED,  // the table was full
  PMU_FIXED_ROWS,
};

enum pmu_process_by { PMU_BY_NONE, PMU_BY_COMM, PMU_BY_PID };

// The hierarchy to follow: cgroup v2, or the v1 hierarchy of a controller.
enum pmu_hierarchy {
  PMU_V2,
  PMU_V1_MEMORY,
  PMU_V1_PIDS,
  PMU_V1_CPUACCT,
  PMU_V1_CPU,
  PMU_V1_PERF_EVENT,
  PMU_V1_CPUSET,
  PMU_V1_FREEZER,
  PMU_V1_DEVICES,
  PMU_V1_BLKIO,
  PMU_V1_HUGETLB,
  PMU_V1_NET_CLS,
};

// The flush program's argument.
#define PMU_FLUSH_EPOCH 1   // the epoch to write from now on
#define PMU_FLUSH_WATCH 2   // charge tasks from now on; otherwise pause
#define PMU_FLUSH_FORGET 4  // drop what was counted since the last charge
#define PMU_FLUSH_RENEW 8   // the counters are about to be opened again
#define PMU_FLUSH_EDGE 16   // the running task is opening or closing a window

enum pmu_flush_result {
  PMU_FLUSHED,
  PMU_FLUSH_BUSY,   // it interrupted another program: try again
  PMU_FLUSH_STALE,  // the CPU has been offline, which ended its counters
};

// Totals for one CPU, from which the exporter works out the hook's cost.
struct pmu_cpu_stats {
  __u64 calls;  // of the switch and tlb_flush hooks while watching
  __u64 paused_calls;
  __u64 charges;  // switches at which the counters were read
  __u64 timed_charges;
  __u64 timed_ns;
  __u64 new_rows[2];  // by epoch
  __u64 spills;
};

// A message to the exporter. With cgroup_id 0 it asks for a flush; otherwise it is followed by the
// cgroup's names from leaf to root, each ended by a zero byte.
struct pmu_message {
  __u64 cgroup_id;
  __u64 generation;
};

enum pmu_target_kind { PMU_TARGET_ALL, PMU_TARGET_COMMAND, PMU_TARGET_PID, PMU_TARGET_CGROUP };

struct pmu_target {
  __u32 kind;
  __u32 pid;            // as the pid namespace below numbers it
  __u64 pid_namespace;  // its inode
  __u64 cgroup_id;
};

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/cpu_list.h"
#include "base/fd.h"
#include "bpf/abi.h"
#include "counting/kernel/messages.h"
#include "counting/kernel/shared_overflows.h"
#include "counting/kernel/task_filter.h"
#include "workloads/programs/interpreter.h"

namespace pmuscope {

// The columns of one counter in a row.
struct CounterPlace {
  size_t column = 0;
  size_t leader_column = 0;       // 0 if it is in no hardware group
  bool known_by_threads = false;  // the thread counts can stand in for it
};

struct BpfOptions {
  pmu_hierarchy hierarchy = PMU_V2;
  pmu_process_by process_by = PMU_BY_COMM;
  TaskFilter target{};
  CpuList excluded_cpus;
  std::vector<CounterPlace> counters;
  size_t columns = PMU_FIXED_COLUMNS;
  bool samples = false;           // load the programs for overflows
  std::set<size_t> hook_columns;  // the pmu_column values that are wanted
  size_t table_rows = 0;          // 0: chosen from the number of CPUs
  size_t max_threads = 0;
  size_t names_per_cgroup = 0;  // once the table of rows is rationed
  bool samples_queues = false;
  std::vector<InterpreterName> interpreters;  // at most PMU_MAX_INTERPRETERS; none: no programs
  bool splits_threads = false;
  bool shares_overflows = false;  // load the programs of share_overflow.bpf.h

  // The timer also reads the command lines of processes that are older than pmuscope.
  bool has_queue_timer() const { return samples_queues || !interpreters.empty(); }
};

// The counting BPF programs and their maps, or a test's model of them. bpf/counting/count.bpf.c
// explains them. Nothing is pinned, so they leave the kernel with this object, or with the process.
// It is not thread-safe.
class BpfPrograms {
 public:
  using Columns = std::span<const __u64>;

  struct CpuStats {
    pmu_cpu_stats totals{};
    std::vector<__u64> readings;  // the last reading of each column
    // By counter: the sum of its overflows' periods. Empty unless overflows are shared.
    std::vector<__u64> overflowed;
  };

  virtual ~BpfPrograms() = default;

  // These take the optional hooks. Without counters there is no switch hook.
  virtual bool has_hook(pmu_hook hook) const = 0;
  virtual bool is_attached(pmu_hook hook) const = 0;
  virtual void set_attached(pmu_hook hook, bool attached) = 0;
  // Detaching patches kernel code, which would interrupt excluded CPUs. If there are any, the hooks
  // stay attached, and all but the switch hook are told to return at once.
  virtual bool may_detach() const = 0;

  // The kernel keeps the counters open until they are replaced. The CPU must be paused.
  virtual void set_counters(int cpu, const std::vector<Fd>& counters) = 0;
  // These attach a program to a sampling event, and return false if the event accepts none.
  virtual bool sample_counter(size_t counter, const Fd& event) = 0;
  virtual bool sample_tick(const Fd& timer) = 0;
  virtual bool sample_queue(const Fd& timer) = 0;
  virtual bool has_queue_timer() const = 0;
  virtual void set_min_burst(uint64_t ns) = 0;

  virtual SharedOverflowMaps shared_overflow_maps() const = 0;

  // Makes a CPU charge its running task and write the current epoch. Returns nothing if the CPU is
  // offline.
  virtual std::optional<pmu_flush_result> flush(int cpu, const pmu_flush& asked) = 0;

  // Accounts the next few threads. Takes PMU_SWEEP_ flags.
  virtual pmu_sweep_result sweep(uint64_t flags) = 0;
  virtual void sweep_exits() = 0;

  virtual unsigned epoch() const = 0;
  virtual void flip_epoch() = 0;
  virtual bool has_writers(unsigned epoch) const = 0;
  virtual size_t rows_made() const = 0;  // in the current epoch
  virtual size_t table_rows() const = 0;
  // From this many rows on, a table is rationed (see rows.bpf.h) and should be drained soon.
  static size_t rationed_rows(size_t table_rows) { return table_rows / 4; }
  size_t rationed_rows() const { return rationed_rows(table_rows()); }

  // These empty an epoch that no CPU is writing.
  virtual void take_rows(unsigned epoch,
                         const std::function<void(const pmu_row_key&, Columns)>& take) = 0;
  virtual void take_fallback_rows(unsigned epoch, const std::function<void(Columns)>& take) = 0;

  virtual std::vector<CpuStats> stats() const = 0;  // by CPU
  // The scheduler's count of context switches, which wraps around; 0 if it is unknown.
  virtual uint32_t switches(int cpu) const = 0;
  virtual uint64_t unfollowed() const = 0;
  // Forgets the tasks of the target, which is a command, and waits for this child's exec instead.
  virtual void follow_command(pid_t child) = 0;

  virtual int message_fd() const = 0;  // readable when messages wait
  virtual void read_messages() = 0;
  virtual bool has_request(pmu_request request) const = 0;
  virtual bool take_request(pmu_request request) = 0;

  // Starts a new generation and returns its number. Each cgroup's path and each label_id is sent
  // again when one of its threads is next visited.
  virtual uint64_t renew_paths() = 0;
};

// Loads the programs and attaches all but the optional hooks. Every CPU starts paused. The handler
// must outlive the result.
std::unique_ptr<BpfPrograms> load_bpf(const BpfOptions& options, MessageHandler& handler);

bool has_x86_tracepoint(const std::string& name);
int possible_cpus();

}  // namespace pmuscope

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/fd.h"
#include "bpf/abi.h"
#include "probe/target.h"

namespace pmuscope {

struct ProbeOptions {
  pmu_hierarchy hierarchy = PMU_V2;
  pmu_process_by process_by = PMU_BY_COMM;
  Target target{};
  size_t counters = 0;
  uint64_t leaders = 0;  // bit i: counter i leads a hardware group
  size_t columns = PMU_FIXED_COLUMNS;
  bool shootdowns = false;
  size_t table_rows = 0;  // 0: chosen from the number of CPUs
};

struct ProbeMessages {
  std::function<void(uint64_t cgroup_id, std::string path, uint64_t generation)> path;
  std::function<void()> flush_request;
};

// The counting programs in the kernel. Nothing is pinned, so they go when this does.
// Not safe for several threads at once.
class Probe {
 public:
  using Columns = std::span<const __u64>;

  static bool kernel_traces_shootdowns();
  static int possible_cpus();

  // The rows of each epoch's table.
  static size_t default_table_rows(size_t cpus, size_t columns);

  // Loads the programs and attaches all but the hook. Every CPU starts paused.
  Probe(const ProbeOptions& options, ProbeMessages messages);
  ~Probe();

  // The hook is what costs: the programs that run at every switch.
  void attach_hook();
  void detach_hook();

  // The kernel keeps the counters open, so the caller may close them. The CPU must be paused.
  void set_counters(int cpu, const std::vector<Fd>& counters);

  // Makes a CPU charge its running task. Takes PMU_FLUSH_ flags; gives nothing if it is offline.
  std::optional<pmu_flush_result> flush(int cpu, uint64_t flags);

  // These empty an epoch that no CPU is writing.
  void take_rows(unsigned epoch, const std::function<void(const pmu_row_key&, Columns)>& take);
  void take_fixed_rows(unsigned epoch, pmu_fixed_row kind,
                       const std::function<void(int cpu, Columns)>& take);

  std::vector<pmu_cpu_stats> stats() const;  // by CPU
  size_t table_rows() const;
  uint64_t unfollowed_children() const;

  int message_fd() const;  // readable when messages wait
  void read_messages();

  // Has each cgroup's path sent again with its next new row. Returns the generation that it gets.
  uint64_t renew_paths();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pmuscope

#pragma once

#include <vector>

#include "base/cpu_list.h"
#include "events/plan.h"
#include "probe/probe.h"

namespace pmuscope {

// The CPUs that are counted. It keeps their counters open through hotplug.
class CpuSet {
 public:
  CpuSet(Probe& probe, const Plan& plan, HostPaths paths, const CpuList& excluded);

  // Opens the counters of every online CPU and starts watching. Throws Error.
  void start();

  // Each of these makes every CPU charge its running task.
  void flush();
  void watch(bool on);
  // Returns the epoch that ended, or nothing if a CPU may still write it; call again later.
  std::optional<unsigned> flip_epoch();

  unsigned epoch() const { return epoch_; }
  size_t online() const;

 private:
  struct Cpu {
    int number;
    bool started = false;
    bool warned = false;
  };

  uint64_t flags() const;
  void flush_all(uint64_t own_flags);
  void flush_one(Cpu& cpu, uint64_t more_flags);
  void start_one(Cpu& cpu);

  Probe& probe_;
  const Plan& plan_;
  HostPaths paths_;
  std::vector<Cpu> cpus_;
  unsigned epoch_ = 0;
  bool watching_ = true;
  bool lagging_ = false;  // a task was preempted in the middle of a charge at the last flush
  bool flipping_ = false;
};

}  // namespace pmuscope

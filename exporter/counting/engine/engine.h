#pragma once

#include <memory>
#include <mutex>

#include "base/control_thread.h"
#include "counting/engine/options.h"
#include "counting/kernel/kernel.h"
#include "counting/ledger/report.h"
#include "events/plan/plan.h"
#include "workloads/cgroups/hierarchy.h"
#include "workloads/names.h"

namespace pmuscope {

class Counting;

// Counts events for the node, its cgroups and their processes: the core of serve, stat and top.
class Engine {
 public:
  // Counting has begun when this returns. No thread runs until start(). Throws Error.
  explicit Engine(EngineOptions options);
  ~Engine();

  // Starts the thread that applies the budget, follows CPU hotplug and empties full tables.
  void start();

  // Reports all work up to the moment of the call. Without a NameDirectory, names come from cgroup
  // paths.
  std::shared_ptr<Report> collect(const NameDirectory* names = nullptr);

  // Records that a client has received a whole report. Until then, none of its series expires.
  void note_delivered(const Report& report);

  // If the target is a command, makes its next run the target. `child` has not called exec yet.
  void follow_command(pid_t child);

  // Leaves the hardware counters to other tools for this long from now. Zero takes them back.
  void release_counters(Duration time);

  // These three need the option shares_overflows. A request lasts until it is replaced.
  OverflowSharing overflow_sharing() const;
  void request_overflows(const std::vector<OverflowRequest>& requests);
  std::vector<CpuAllowance> allowances();

  // Returns the label with which a cgroup is exported, or null if its path is not known.
  SharedLabel label_of(uint64_t cgroup_id);

  const Plan& plan() const { return plan_; }
  const Hierarchy& hierarchy() const { return hierarchy_; }
  const CpuList& excluded_cpus() const { return excluded_cpus_; }
  bool healthy() const { return thread_.failures() < kMaxFailures; }

 private:
  static constexpr uint64_t kMaxFailures = 10;

  std::map<SharedLabel, bool> check_idle_cgroups();

  EngineOptions options_;
  Hierarchy hierarchy_;
  CpuList excluded_cpus_;
  Plan plan_;

  std::mutex counting_mutex_;
  std::unique_ptr<Kernel> kernel_;
  std::minstd_rand random_{std::random_device()()};
  std::unique_ptr<Counting> counting_;
  uint64_t delivered_serial_ = 0;

  ControlThread thread_;
};

}  // namespace pmuscope

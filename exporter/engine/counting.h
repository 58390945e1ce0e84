#pragma once

#include <map>
#include <optional>

#include "engine/columns.h"
#include "engine/cpu_set.h"
#include "engine/hook_cost.h"
#include "engine/idle_time.h"
#include "engine/options.h"
#include "engine/report.h"
#include "engine/row_reader.h"
#include "ledger/estimator.h"
#include "ledger/governor.h"
#include "ledger/ledger.h"
#include "probe/probe.h"

namespace pmuscope {

// Moves counts from the kernel to the ledger, within the overhead budget.
// Not safe for several threads at once.
class Counting {
 public:
  // Counting has begun when this returns. The options and the plan must outlive it.
  Counting(const EngineOptions& options, const Plan& plan, pmu_hierarchy hierarchy,
           const CpuList& excluded);

  // Does what is due, and returns when to call again. Call it also when wake_fd() is readable.
  Time step();
  int wake_fd() const { return probe_.message_fd(); }

  Report report(const Surroundings& surroundings);

 private:
  ProbeMessages messages();
  void drain();
  void share_out();
  bool drain_is_due(Time now, const std::vector<pmu_cpu_stats>& stats) const;
  void observe(Time now);
  void watch(bool on);
  void change_mode();

  const EngineOptions& options_;
  Columns columns_;
  RowReader rows_;
  bool flush_wanted_ = false;
  Probe probe_;
  CpuSet cpus_;
  HookCost cost_;
  Ledger ledger_;
  std::optional<Governor> governor_;

  // Attaching and detaching patch kernel code, which interrupts excluded CPUs too.
  bool may_detach_;
  bool watching_ = true;
  Time watched_since_;
  Time next_change_;
  Time next_flush_{};

  std::optional<Estimator> estimator_;  // while not exact
  std::map<int, CpuTimes> cpu_times_;   // at the last drain, while not exact
  Time drained_at_;
  double drained_share_ = 1;  // of the time that windows took then
  Time exact_since_;
  double exact_seconds_ = 0;
};

}  // namespace pmuscope

#pragma once

#include <optional>

#include "engine/budget_keeper.h"
#include "engine/row_reader.h"
#include "engine/suspend_watch.h"
#include "model/report.h"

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

  // Closes the hardware counters until the given time.
  void release_counters(Time until);

 private:
  bool sweep(uint64_t flags, Time now);
  void drain(Time now);
  void keep_counters(Time now);
  bool owners_may_be_stale() const;
  bool has_requests() const;
  void serve_requests(Time now);

  const EngineOptions& options_;
  const Plan& plan_;
  Columns columns_;
  RowReader rows_;
  Probe probe_;
  HookCost cost_;
  CpuSet cpus_;
  Ledger ledger_;
  std::optional<BudgetKeeper> budget_;

  SuspendWatch suspend_{time_suspended()};
  bool flipping_ = false;  // the last epoch has ended, but has not been taken
  Time started_;
  Time next_interval_;
  Time next_requests_{};
  Time last_census_;
  Time released_until_{};
};

}  // namespace pmuscope

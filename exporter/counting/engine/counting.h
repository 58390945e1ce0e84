#pragma once

#include <optional>

#include "counting/budget/budget_controller.h"
#include "counting/budget/queue_timers.h"
#include "counting/budget/schedule.h"
#include "counting/budget/tracepoint_limiter.h"
#include "counting/engine/columns.h"
#include "counting/engine/options.h"
#include "counting/engine/reopen_trigger.h"
#include "counting/engine/row_reader.h"
#include "counting/ledger/report.h"

namespace pmuscope {

// Moves counts from the kernel's rows to the ledger, within the overhead budget. It is not
// thread-safe: Engine adds the thread and the lock.
class Counting {
 public:
  // Counting has begun when this returns. The environment's parts, the options and the plan must
  // outlive it.
  Counting(const Environment& environment, const EngineOptions& options, const Plan& plan,
           pmu_hierarchy hierarchy, const CpuList& excluded);

  // Call this before the first step(). Starting up, such as loading further BPF programs, happens
  // once, and must not make the budget lower any rate.
  void forget_startup_cost() {
    if (budget_) budget_->forget_own_time();
  }

  // Does the work that is due, and returns when to call it again. Also call it when wake_fd() is
  // readable.
  Time step();
  int wake_fd() const { return bpf_->message_fd(); }

  // Brings all work up to the present into the ledger, and returns that time.
  Time gather();
  const Ledger& ledger() const { return ledger_; }

  // Call this after gather(), with no step() in between.
  Report report(Time now, const CgroupFacts& facts);

  void follow_command(pid_t child);  // as in Engine

  // Closes the hardware counters until the given time.
  void release_counters(Time until);

  // These two need the option shares_overflows.
  OverflowSharing overflow_sharing() const;
  BudgetController& budget() { return budget_.value(); }

  SharedLabel label_of(uint64_t cgroup_id);  // as in Engine

 private:
  // The state of the table of rows that the programs are not writing.
  enum class OtherEpoch {
    kTaken,
    kEnded,  // it has rows, and a preempted program may still be writing one
  };

  Time start();
  bool sweep(uint64_t flags, Time now);
  void drain(Time now);
  void reopen_if_needed(Time now);
  bool owners_may_be_stale() const;
  bool has_requests() const;
  void serve_requests(Time now);

  Clocks& clocks_;
  const EngineOptions& options_;
  const Plan& plan_;
  Columns columns_;
  RowReader rows_;
  std::unique_ptr<BpfPrograms> bpf_;
  HookCost cost_;
  CpuSet cpus_;
  Ledger ledger_;
  OtherEpoch other_epoch_ = OtherEpoch::kTaken;
  ReopenTrigger reopen_trigger_{clocks_.time_suspended()};
  Time started_;  // start() uses all members above this one
  Schedule schedule_;
  QueueTimers queue_timers_;
  TracepointLimiter tracepoints_;
  std::optional<BudgetController> budget_;
};

}  // namespace pmuscope

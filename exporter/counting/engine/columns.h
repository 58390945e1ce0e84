#pragma once

#include <vector>

#include "counting/kernel/bpf_programs.h"
#include "counting/ledger/row.h"
#include "events/plan/plan.h"

namespace pmuscope {

// Which columns of the kernel's rows hold each event and counter of a plan.
struct Columns {
  Layout layout;
  std::vector<CounterPlace> counters;  // in the order of Plan::counters
};

Columns columns_of(const Plan& plan);

// The thread counts that can stand in for an event in a time slice that the hook did not see.
// Migrations cannot: they fall between slices.
std::vector<ThreadCount> slice_counts_for(const PlannedEvent& event);

}  // namespace pmuscope

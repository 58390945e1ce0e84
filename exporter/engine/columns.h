#pragma once

#include <cstdint>

#include "events/plan.h"
#include "ledger/row.h"

namespace pmuscope {

// Where a plan's events stand in the kernel's rows.
struct Columns {
  Layout layout;
  uint64_t leaders = 0;  // bit i: counter i leads a hardware group
};

Columns columns_of(const Plan& plan);

}  // namespace pmuscope

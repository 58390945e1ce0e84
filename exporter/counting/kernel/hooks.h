#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "bpf/abi.h"

namespace pmuscope {

// One kind of BPF program. The programs count their calls and time by kind, and this description
// tells user space how to load, charge and detach them.
struct Hook {
  // What runs the program, which decides what a call costs before the program starts.
  enum Trigger { kSwitchTracepoint, kTracepoint, kCounterOverflow, kTimer };

  pmu_hook id;
  Trigger trigger = kTracepoint;
  bool samples_counters = false;  // a longer sampling period lowers its cost

  // The other fields describe an optional hook, which the budget detaches while it costs too much.
  const char* program = nullptr;     // its name in count.bpf.c
  std::string_view fires_on;         // for the log
  std::optional<pmu_column> column;  // if set, the hook is loaded only for this column
  bool fires_at_switches = false;    // a context switch may call it
  bool keeps_cgroups_exact = false;  // while it is detached, cgroups' counts are estimates
};

// In the order of pmu_hook.
inline constexpr auto kHooks = std::to_array<Hook>({
    {.id = PMU_HOOK_SWITCH,
     .trigger = Hook::kSwitchTracepoint,
     .program = "on_switch",
     .fires_on = "switches",
     .fires_at_switches = true},
    {.id = PMU_HOOK_SHOOTDOWN,
     .program = "on_tlb_flush",
     .fires_on = "TLB flushes",
     .column = PMU_SHOOTDOWNS,
     .fires_at_switches = true,
     .keeps_cgroups_exact = true},
    {.id = PMU_HOOK_RENAME, .program = "on_rename", .fires_on = "renames"},
    {.id = PMU_HOOK_MOVE,
     .program = "on_move",
     .fires_on = "cgroup moves",
     .keeps_cgroups_exact = true},
    {.id = PMU_HOOK_LIFE},
    {.id = PMU_HOOK_OVERFLOW, .trigger = Hook::kCounterOverflow, .samples_counters = true},
    {.id = PMU_HOOK_TICK, .trigger = Hook::kTimer, .samples_counters = true},
    {.id = PMU_HOOK_QUEUE, .trigger = Hook::kTimer},
});

inline constexpr std::span<const Hook> kOptionalHooks(kHooks.data(), PMU_OPTIONAL_HOOKS);

static_assert(kHooks.size() == PMU_HOOKS, "each pmu_hook needs a row in kHooks");
static_assert(
    [] {
      for (size_t i = 0; i < kHooks.size(); ++i) {
        if (static_cast<size_t>(kHooks[i].id) != i ||
            kHooks[i].fires_on.empty() != (i >= PMU_OPTIONAL_HOOKS))
          return false;
      }
      return true;
    }(),
    "kHooks must list the hooks as pmu_hook does, with the optional ones first");

}  // namespace pmuscope

#pragma once

#include "bpf/abi.h"
#include "events/plan/source.h"

namespace pmuscope {

// perf has no such counter, so this cannot be verified.
inline Source shootdowns_source() {
  return {.name = "tlb-shootdowns",
          .stem = "tlb_shootdowns",
          .hook = HookCount{.column = PMU_SHOOTDOWNS,
                            .origin = {"tracepoint", "tlb:tlb_flush"},
                            .description = "the tlb_flush tracepoint",
                            .can_sample = true},
          .needs = KernelFeature{KernelFeature::kX86Tracepoint, "tlb_flush",
                                 "only x86 kernels have the tlb_flush tracepoint"}};
}

}  // namespace pmuscope

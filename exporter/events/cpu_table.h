#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace pmuscope {

// The portable TLB events, in the order of CpuRow::tlb.
constexpr std::array<std::string_view, 6> kTlbEvents = {"itlb-walks",       "dtlb-walks",
                                                        "itlb-walk-cycles", "dtlb-walk-cycles",
                                                        "itlb-stlb-hits",   "dtlb-stlb-hits"};

// One kind of core.
struct CpuRow {
  std::string_view name;
  std::string_view ids;     // a regular expression for the whole CPU id, without its stepping
  std::string_view pmu;     // the core type's PMU on a hybrid CPU, else empty
  std::string_view libpfm;  // libpfm4's names for it, best first, separated by spaces
  // Raw configs whose counts add up to the event; none where the core has no such event.
  std::array<std::vector<uint64_t>, kTlbEvents.size()> tlb;
};

const std::vector<CpuRow>& cpu_table();

// The rows of a CPU id as normal_cpu_id() gives it: one for each core type.
std::vector<const CpuRow*> rows_for_cpu(std::string_view cpu_id);

}  // namespace pmuscope

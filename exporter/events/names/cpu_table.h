#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pmuscope {

constexpr std::array<std::string_view, 6> kTlbEvents = {"itlb-walks",       "dtlb-walks",
                                                        "itlb-walk-cycles", "dtlb-walk-cycles",
                                                        "itlb-stlb-hits",   "dtlb-stlb-hits"};

// For each of kTlbEvents, the raw configs whose counts add up to it; none if the core lacks it.
using TlbConfigs = std::array<std::vector<uint64_t>, kTlbEvents.size()>;

// One kind of core.
struct CpuRow {
  std::string_view name;
  std::string_view ids;     // a regular expression for the whole CPU id, which has no stepping
  std::string_view pmu;     // the core type's PMU on a hybrid CPU, else empty
  std::string_view libpfm;  // libpfm4's tables for it, best first, separated by spaces
  TlbConfigs tlb;
};

bool id_matches(std::string_view pattern, const std::string& cpu_id);

const std::vector<CpuRow>& cpu_table();

// One row for each core type of a Machine::cpu_model.
std::vector<const CpuRow*> rows_for_cpu(const std::string& cpu_id);

}  // namespace pmuscope

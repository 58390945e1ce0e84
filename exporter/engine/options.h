#pragma once

#include <optional>
#include <string>

#include "base/cpu_list.h"
#include "base/file.h"
#include "ledger/cgroup_filter.h"
#include "ledger/ledger.h"
#include "probe/target.h"

namespace pmuscope {

struct EngineOptions {
  std::string events = "default";
  pmu_process_by process_by = PMU_BY_COMM;
  LedgerOptions ledger;
  CgroupFilter filter;
  std::optional<double> budget = 0.01;   // a share of each CPU; nothing: always exact
  std::optional<CpuList> excluded_cpus;  // nothing: the isolated ones
  HostPaths paths;
  std::string cgroupfs;   // empty: found by itself
  Target target{};        // work outside it is left out, as idle time is
  size_t table_rows = 0;  // 0: chosen from the number of CPUs
};

}  // namespace pmuscope

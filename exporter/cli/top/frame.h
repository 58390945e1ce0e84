#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/results/figure_catalog.h"
#include "counting/ledger/report.h"
#include "events/plan/plan.h"

namespace pmuscope {

// The figures of the catalogue that have a TopStyle. The first is CPU time.
const std::vector<Formula>& top_columns();

struct TopRow {
  std::string name;   // a cgroup's path or a process's name
  std::string pod;    // namespace/pod/container, if known
  std::string cause;  // the main cause of a long run-queue wait: "quota", "by NAME"
  uint32_t pid = 0;
  std::vector<std::optional<double>> values =
      std::vector<std::optional<double>>(top_columns().size());
  std::vector<TopRow> processes;
};

// The activity between two reports. Cgroups and processes that did not run are left out.
struct TopFrame {
  std::string summary;
  TopRow node;
  std::vector<TopRow> cgroups;
};

TopFrame top_frame(const Plan& plan, const Report& before, const Report& after);

}  // namespace pmuscope

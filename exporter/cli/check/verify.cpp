#include "cli/check/verify.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "cli/check/runs.h"
#include "cli/check/topdown_rows.h"
#include "events/names/machine.h"
#include "events/perf/affinity.h"
#include "events/plan/topdown.h"

namespace pmuscope {
namespace {

bool is_for_other_cores(const PlannedEvent& event, int cpu, const HostPaths& paths) {
  const auto serves = [&](const EventOrigin& origin) { return pmu_serves(paths, origin.pmu, cpu); };
  return event.group && std::ranges::none_of(event.origins, serves);
}

std::set<int> one_cpu_of_each_type(const CpuList& cpus, const HostPaths& paths) {
  std::set<int> chosen;
  for (const Pmu& pmu : read_machine(paths).cores) {
    const auto cpu =
        std::ranges::find_if(cpus, [&](int one) { return pmu_serves(paths, pmu.name, one); });
    if (cpu != cpus.end()) chosen.insert(*cpu);
  }
  return chosen.empty() ? std::set{cpus.front()} : chosen;
}

}  // namespace

void verify_counts(EngineOptions options) {
  // The workload needs a series of its own, counted at every switch.
  options.process_by = PMU_BY_COMM;
  options.ledger = {};
  options.filter = {};
  options.filter.depth = 0;
  options.budget.reset();

  const CpuList counted = options.host.included_cpus();
  const CpuList usable = without(counted, without(counted, allowed_cpus()));
  if (usable.empty()) {
    throw Error(
        "this process may run only on excluded CPUs; widen its affinity or shorten --cpus.exclude");
  }
  Verdicts verdicts;
  for (const int cpu : one_cpu_of_each_type(usable, options.host.paths)) {
    std::vector<VerifiedEvent> rows;
    for (VerifiedEvent& row : with_topdown_shares(verify_on_cpu(options, counted, cpu))) {
      const bool is_elsewhere = is_for_other_cores(row.event, cpu, options.host.paths);
      // Top-down terms are judged through their shares, on the core type that counts them.
      if (is_elsewhere && std::ranges::count(kTopdownTerms, row.event.name) > 0) continue;
      verdicts.expect(row.event.name);
      if (is_elsewhere) continue;
      verdicts.add(row);
      rows.push_back(std::move(row));
    }
    fmt::print("{}", format_verified(rows, cpu));
  }
  fmt::print("\n");
  verdicts.require_agreement();
}

}  // namespace pmuscope

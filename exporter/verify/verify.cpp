#include "verify/verify.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "events/machine.h"
#include "pmu/affinity.h"
#include "verify/runs.h"

namespace pmuscope {
namespace {

std::string verdict_of(const VerifiedEvent& verified) {
  const Agreement& agreement = verified.agreement;
  if (agreement.outcome == Agreement::kTooFew) return "NOT COMPARED: too few to judge";
  if (agreement.outcome == Agreement::kNotCounted) return "NOT COMPARED: pmuscope got no counter";
  if (agreement.outcome == Agreement::kNoReference) {
    return verified.event.group ? "NOT COMPARED: perf got no counter"
                                : "NOT COMPARED: nothing else counts it for a task";
  }
  return fmt::format(
      "{} ({}{})", agreement.outcome == Agreement::kAgrees ? "ok" : "DIFFERS",
      verified.event.thread_counts.empty() ? "per-task perf" : "the kernel's account",
      agreement.by_cpu_time ? ", by CPU time" : "");
}

void print_verified(const std::vector<VerifiedEvent>& rows, int cpu) {
  const std::string heading = fmt::format("on CPU {}", cpu);
  size_t width = heading.size();
  for (const VerifiedEvent& row : rows) width = std::max(width, row.event.name.size());
  fmt::print("\n  {:<{}} {:>13} {:>13} {:>10}\n", heading, width, "pmuscope", "reference",
             "difference");
  for (const VerifiedEvent& row : rows) {
    const auto figure = [&](std::optional<double> count) -> std::string {
      if (!count) return "-";
      return row.event.source == Source::kCpuTime ? fmt::format("{:.2f} ms", *count / 1e6)
                                                  : fmt::format("{:.0f}", *count);
    };
    const Agreement& agreement = row.agreement;
    std::string difference;
    if (agreement.ours && agreement.reference > 0 && agreement.outcome != Agreement::kTooFew) {
      difference = fmt::format("{:+.2f}%", 100 * (*agreement.ours / *agreement.reference - 1));
    }
    fmt::print("  {:<{}} {:>13} {:>13} {:>10}  {}\n", row.event.name, width, figure(agreement.ours),
               figure(agreement.reference), difference, verdict_of(row));
  }
}

bool is_for_other_cores(const PlannedEvent& event, int cpu, const HostPaths& paths) {
  const auto serves = [&](const EventOrigin& origin) { return pmu_serves(paths, origin.pmu, cpu); };
  return event.group && std::ranges::none_of(event.origins, serves);
}

// By name, an event's worst outcome on any core type; nothing if none that was tried has it.
using Outcomes = std::map<std::string, std::optional<Agreement::Outcome>>;

void require_agreement(const Outcomes& outcomes) {
  std::string differing;
  std::string uncompared;
  for (const auto& [name, outcome] : outcomes) {
    if (outcome == Agreement::kAgrees) continue;
    std::string& names = outcome == Agreement::kDiffers ? differing : uncompared;
    names += (names.empty() ? "" : ", ") + name;
  }
  std::string problems;
  if (!differing.empty()) {
    problems = fmt::format(
        "the counts of {} differ by over {:.0f}%; try again on a quiet host with no other "
        "profiler, and if they still do, report this output",
        differing, 100 * kAgreementLimit);
  }
  if (!uncompared.empty()) {
    problems += fmt::format(
        "{}could not compare {}; free the counters, as with `pmuscope release`, or "
        "verify the other events alone with --events",
        problems.empty() ? "" : "; also ", uncompared);
  }
  if (!problems.empty()) throw Error(problems);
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

  const CpuList counted = without(online_cpus(options.paths),
                                  options.excluded_cpus.value_or(isolated_cpus(options.paths)));
  const CpuList usable = without(counted, without(counted, allowed_cpus()));
  if (usable.empty()) {
    throw Error(
        "this process may run only on excluded CPUs; widen its affinity or shorten --cpus.exclude");
  }
  Outcomes outcomes;
  for (const int cpu : one_cpu_of_each_type(usable, options.paths)) {
    std::vector<VerifiedEvent> rows;
    for (VerifiedEvent& row : verify_on_cpu(options, counted, cpu)) {
      auto& worst = outcomes[row.event.name];
      if (is_for_other_cores(row.event, cpu, options.paths)) continue;
      worst = std::max(worst.value_or(Agreement::kAgrees), row.agreement.outcome);
      rows.push_back(std::move(row));
    }
    print_verified(rows, cpu);
  }
  fmt::print("\n");
  require_agreement(outcomes);
}

}  // namespace pmuscope

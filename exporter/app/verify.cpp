#include "app/verify.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "app/verify_workload.h"
#include "base/error.h"
#include "engine/engine.h"
#include "events/affinity.h"
#include "events/machine.h"
#include "events/task_counters.h"

namespace pmuscope {
namespace {

// Other work on the host can spoil one comparison; a fault spoils all.
constexpr int kVerifyAttempts = 4;
constexpr double kSteadySpread = 0.01;
constexpr double kSteadyTolerance = 0.05;
constexpr double kLooseTolerance = 0.25;

using CountsByStem = std::map<std::string, double>;

struct Verification {
  std::optional<double> ours;
  std::vector<double> plain;
  bool is_hardware = false;
  bool was_multiplexed = false;
  bool settled = false;

  double nearest_plain() const {
    return *std::ranges::min_element(
        plain, {}, [&](double count) { return std::abs(count - ours.value_or(0)); });
  }

  bool too_few() const {
    const double least = is_hardware ? 10'000 : 50;
    return ours && std::max(*ours, nearest_plain()) < least;
  }

  double tolerance() const {
    const auto [least, most] = std::ranges::minmax(plain);
    const bool steady = !was_multiplexed && most - least <= most * kSteadySpread;
    return steady ? kSteadyTolerance : kLooseTolerance;
  }

  bool agrees() const {
    return ours && std::abs(*ours - nearest_plain()) <= nearest_plain() * tolerance();
  }
};

using Verifications = std::map<std::string, Verification>;  // by stem

Totals totals_of_comm(const Report& report, const std::string& comm) {
  for (const CgroupTotals& cgroup : report.snapshot.cgroups) {
    const auto found = std::ranges::find(cgroup.processes, comm, &ProcessTotals::comm);
    if (found != cgroup.processes.end()) return found->totals;
  }
  return {};
}

// Hardware counters are too few to count one run both ways, so these runs are separate ones.
void count_plainly(const Plan& plan, const VerifyWorkload& workload, int cpu,
                   const HostPaths& paths, Verifications& results) {
  for (size_t run = 0; run < 2 * plan.groups.size(); ++run) {
    const TaskCounters counters(plan, run / 2, workload.pid(), cpu, paths);
    workload.run();
    for (const auto& [stem, count] : counters.read()) {
      if (!results[stem].settled) results[stem].plain.push_back(count);
    }
  }
}

void count_with_engine(const EngineOptions& options, const VerifyWorkload& workload, int cpu,
                       Verifications& results) {
  Engine engine(options);
  engine.start();
  const Plan& plan = engine.plan();
  const TaskCounters software(plan, std::nullopt, workload.pid(), cpu, options.paths);
  workload.run();
  const CountsByStem plain = software.read();
  const Totals totals = totals_of_comm(*engine.collect(), workload.comm());

  for (size_t i = 0; i < plan.events.size(); ++i) {
    const PlannedEvent& event = plan.events[i];
    Verification& result = results[event.stem];
    if (result.settled) continue;
    if (plain.contains(event.stem)) result.plain = {plain.at(event.stem)};
    result.is_hardware = event.group.has_value();
    if (totals.events.empty()) continue;
    result.ours = totals.events[i];
    result.was_multiplexed =
        event.group && totals.counted_ns[*event.group] < 0.95 * totals.events[0].value_or(0);
    result.settled = result.plain.empty() || result.agrees() || result.too_few();
  }
}

// Returns whether the event passes.
bool print_verification(const PlannedEvent& event, const Verification& result, size_t width) {
  const auto figure = [&](double count) {
    return event.source == Source::kCpuTime ? fmt::format("{:.2f} ms", count / 1e6)
                                            : fmt::format("{:.0f}", count);
  };
  std::string plain = "-";
  std::string difference;
  std::string verdict = "not compared: no per-task counter on this CPU";
  if (!result.plain.empty()) {
    plain = figure(result.nearest_plain());
    verdict = result.too_few() ? "too few to judge" : result.agrees() ? "ok" : "DIFFERS";
    if (result.ours && !result.too_few() && result.nearest_plain() > 0) {
      difference = fmt::format("{:+.2f}%", 100 * (*result.ours / result.nearest_plain() - 1));
      verdict += fmt::format(" (limit {:.0f}%)", 100 * result.tolerance());
    }
  }
  fmt::print("  {:<{}} {:>13} {:>13} {:>10}  {}\n", event.name, width,
             result.ours ? figure(*result.ours) : "-", plain, difference, verdict);
  return result.plain.empty() || result.too_few() || result.agrees();
}

// Returns the names of the events that differ, each after a space.
std::string verify_on_cpu(const EngineOptions& options, const CpuList& counted, int cpu) {
  const VerifyWorkload workload(cpu);
  workload.run();
  Plan plan;
  Verifications results;
  for (int attempt = 0; attempt < kVerifyAttempts; ++attempt) {
    plan = plan_events(options.events, options.paths, counted);
    count_plainly(plan, workload, cpu, options.paths, results);
    count_with_engine(options, workload, cpu, results);
    if (std::ranges::all_of(results, [](const auto& entry) { return entry.second.settled; })) break;
  }

  const std::string heading = fmt::format("on CPU {}", cpu);
  size_t width = heading.size();
  for (const PlannedEvent& event : plan.events) width = std::max(width, event.name.size());
  fmt::print("\n  {:<{}} {:>13} {:>13} {:>10}\n", heading, width, "pmuscope", "per-task perf",
             "difference");
  std::string differing;
  for (const PlannedEvent& event : plan.events) {
    if (!print_verification(event, results[event.stem], width)) differing += " " + event.name;
  }
  return differing;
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
  std::string differing;
  for (const int cpu : one_cpu_of_each_type(usable, options.paths)) {
    differing += verify_on_cpu(options, counted, cpu);
  }
  fmt::print("\n");
  if (!differing.empty()) {
    throw Error(
        fmt::format("pmuscope and perf disagree on{}; try again on a quiet host with no other "
                    "profiler, and if they still do, report this output",
                    differing));
  }
}

}  // namespace pmuscope

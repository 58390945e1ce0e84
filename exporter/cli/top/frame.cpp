#include "cli/top/frame.h"

#include <fmt/chrono.h>
#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <iterator>
#include <map>
#include <span>
#include <tuple>

#include "base/duration.h"

namespace pmuscope {
namespace {

// Computes the columns from the increase of one series.
class TopRates {
 public:
  TopRates(const Plan& plan, double seconds) : plan_(plan), seconds_(seconds) {
    for (const PlannedEvent& event : plan.events) only_on_.push_back(plan.only_on(event));
  }

  TopRow row(const std::string& name, const Totals* before, const Totals& after) const {
    // A series that has ended and begun again counts from 0.
    if (before && before->events[0] > after.events[0]) before = nullptr;
    const Operands growth = [&](const std::string& stem) -> std::optional<Operand> {
      if (stem == kElapsedSecondsStem) return Operand{{seconds_}};
      const auto event = std::ranges::find(plan_.events, stem, &PlannedEvent::stem);
      const size_t index = event - plan_.events.begin();
      if (event == plan_.events.end() || !after.events[index]) return std::nullopt;
      const double earlier = before ? before->events[index].value_or(0) : 0;
      return Operand{{event->shown(std::max(0.0, *after.events[index] - earlier))},
                     only_on_[index]};
    };
    TopRow row{.name = name};
    for (size_t i = 0; i < top_columns().size(); ++i) {
      const Formula& column = top_columns()[i];
      if (const std::optional<Measure> figure = evaluate(column, growth)) {
        row.values[i] = figure->value * column.top->scale;
      }
    }
    return row;
  }

  double seconds() const { return seconds_; }

 private:
  const Plan& plan_;
  double seconds_;
  std::vector<std::string> only_on_;  // for each event of the plan
};

bool has_run(const TopRow& row) { return row.values[0].value_or(0) > 0; }

// The largest cause of a cgroup's run-queue wait. Contention counts as one cause however many
// neighbours there are, and the result then names the neighbour that caused the most.
std::string main_cause(const CgroupTotals* before, const CgroupTotals& after, double seconds) {
  std::map<WaitCause, double> by_cause;
  std::pair<double, std::string> worst_neighbour;
  double all_ns = 0;
  for (const WaitPart& part : after.wait_parts) {
    double ns = part.ns;
    for (const WaitPart& earlier :
         before ? std::span(before->wait_parts) : std::span<const WaitPart>()) {
      if (earlier.cause == part.cause && earlier.by_cgroup == part.by_cgroup &&
          earlier.since == part.since) {
        ns -= earlier.ns;
      }
    }
    by_cause[part.cause] += ns;
    all_ns += ns;
    if (part.cause != WaitCause::kContention || ns <= worst_neighbour.first) continue;
    worst_neighbour = {ns, part.by_names ? part.by_names->workload : part.by_cgroup};
  }
  constexpr double kMinWaitShare = 0.02;  // of one CPU; a shorter wait is not worth showing
  if (all_ns <= 0 || all_ns < kMinWaitShare * seconds * 1e9) return {};
  const WaitCause cause =
      std::ranges::max_element(by_cause, {}, [](const auto& entry) { return entry.second; })->first;
  return cause == WaitCause::kContention ? "by " + worst_neighbour.second
                                         : std::string(name_of(cause));
}

TopRow cgroup_row(const TopRates& rates, const CgroupTotals* before, const CgroupTotals& after) {
  TopRow row = rates.row(after.path, before ? &before->totals : nullptr, after.totals);
  if (const CgroupNames& names = *after.names; !names.pod.empty()) {
    row.pod = names.pod_namespace + '/' + names.pod;
    if (!names.container.empty()) row.pod += '/' + names.container;
  }
  row.cause = main_cause(before, after, rates.seconds());
  const auto key = [](const ProcessTotals& each) {
    return std::tuple(each.comm, each.pid, each.program);
  };
  std::map<std::tuple<std::string, uint32_t, std::string>, const Totals*> earlier;
  if (before) {
    for (const ProcessTotals& each : before->processes) earlier[key(each)] = &each.totals;
  }
  for (const ProcessTotals& each : after.processes) {
    const std::string name = each.program.empty() ? each.comm : each.comm + ' ' + each.program;
    TopRow process = rates.row(name, earlier[key(each)], each.totals);
    process.pid = each.pid;
    if (has_run(process)) row.processes.push_back(std::move(process));
  }
  return row;
}

}  // namespace

const std::vector<Formula>& top_columns() {
  static const std::vector<Formula> columns = [] {
    std::vector<Formula> shown;
    std::ranges::copy_if(formulas(), std::back_inserter(shown),
                         [](const Formula& formula) { return formula.top.has_value(); });
    return shown;
  }();
  return columns;
}

TopFrame top_frame(const Plan& plan, const Report& before, const Report& after) {
  const double seconds = to_seconds(after.time - before.time);
  const TopRates rates(plan, seconds);
  TopFrame frame{.node = rates.row("(node)", &before.snapshot.node, after.snapshot.node)};
  std::map<std::tuple<std::string, std::string, std::string>, const CgroupTotals*> earlier;
  for (const CgroupTotals& each : before.snapshot.cgroups) {
    if (!each.renamed) earlier[{each.path, each.names->pod, each.names->container}] = &each;
  }
  for (const CgroupTotals& each : after.snapshot.cgroups) {
    if (each.renamed) continue;
    TopRow row =
        cgroup_row(rates, earlier[{each.path, each.names->pod, each.names->container}], each);
    if (has_run(row)) frame.cgroups.push_back(std::move(row));
  }

  const std::tm local = fmt::localtime(std::time(nullptr));
  constexpr double kExactShare = 0.95;
  const bool exact = after.exact_seconds - before.exact_seconds >= seconds * kExactShare;
  frame.summary =
      fmt::format("pmuscope top  {:%H:%M:%S}  {} CPUs  {:.1f} s{}{}", local, after.cpus, seconds,
                  exact ? "" : "  estimated", plan.groups.empty() ? "  no hardware counters" : "");
  return frame;
}

}  // namespace pmuscope

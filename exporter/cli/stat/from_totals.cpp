#include "cli/stat/from_totals.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace pmuscope {
namespace {

EventCount count_of(const Plan& plan, size_t index, const Totals& totals) {
  const PlannedEvent& planned = plan.events[index];
  std::vector<std::string> encodings;
  encodings.reserve(planned.origins.size());
  for (const EventOrigin& origin : planned.origins) {
    encodings.push_back(origin.pmu + ':' + origin.encoding);
  }
  EventCount event{.stem = planned.stem,
                   .name = planned.name,
                   .coverage = 1,
                   .encoding = fmt::format("{}", fmt::join(encodings, " "))};
  const std::optional<double> total = totals.events[index];
  if (planned.group) {
    const double cpu_ns = totals.events[0].value_or(0);
    const double counted_ns = totals.counted_ns[*planned.group];
    if (!total || counted_ns <= 0) {
      event.reason = "never_scheduled";
      event.advice = cpu_ns > 0
                         ? "no counter was free long enough; run longer or count fewer events"
                         : "the target did not run";
      return event;
    }
    event.only_on = plan.only_on(planned);
    // The two times are not read at quite the same moment, so nearly all counts as all.
    constexpr double kWholeCoverage = 0.99;
    if (counted_ns < cpu_ns * kWholeCoverage) event.coverage = counted_ns / cpu_ns;
  }
  event.count = Measure{planned.shown(total.value_or(0))};
  return event;
}

}  // namespace

StatResult result_of(const Plan& plan, const Totals& totals) {
  StatResult result{.cpu_model = plan.cpu_model};
  for (size_t i = 0; i < plan.events.size(); ++i)
    result.events.push_back(count_of(plan, i, totals));
  for (const MissingEvent& event : plan.missing) {
    result.events.push_back(
        {.stem = event.stem, .name = event.name, .reason = event.reason, .advice = event.advice});
  }
  return result;
}

}  // namespace pmuscope

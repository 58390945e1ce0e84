#include <algorithm>

#include "base/text.h"
#include "counting/collectors/collector.h"

namespace pmuscope {
namespace {

// Which events are counted and how, and why the others are absent.
class EventInfoCollector final : public Collector {
  const Metric& info_ = declare({.name = "pmuscope_event_info",
                                 .type = kGauge,
                                 .help = "How an event is counted on each PMU.",
                                 .labels = {"event", "group", "pmu", "encoding"}});
  const Metric& available_ =
      declare({.name = "pmuscope_event_available",
               .type = kGauge,
               .help = "Whether an event that was asked for is counted, or why not.",
               .labels = {"event", "reason"}});
  const Metric& multiplexed_ =
      declare({"pmuscope_rotated_groups", kGauge,
               "Hardware groups that take turns because they do not fit on a PMU at once."});

  void write(const Collection& collection, MetricWriter& out) const override {
    const Plan& plan = collection.node.plan;
    out.begin(info_);
    for (const PlannedEvent& event : plan.events) {
      const std::string group = event.group ? plan.groups[*event.group] : "";
      for (const EventOrigin& origin : event.origins)
        out.add({event.stem, group, valid_utf8(origin.pmu), valid_utf8(origin.encoding)}, 1);
    }
    out.begin(available_);
    for (size_t i = 0; i < plan.events.size(); ++i) {
      const bool is_closed = collection.report->is_closed(i);
      out.add({plan.events[i].stem, is_closed ? "over_budget" : ""}, is_closed ? 0 : 1);
    }
    for (const MissingEvent& event : plan.missing) out.add({event.stem, event.reason}, 0);

    size_t groups = 0;
    for (const Rotation& rotation : plan.rotations) groups = std::max(groups, rotation.groups);
    out.single(multiplexed_, static_cast<double>(groups));
  }
};

}  // namespace

std::unique_ptr<Collector> event_info_collector() { return std::make_unique<EventInfoCollector>(); }

}  // namespace pmuscope

#include <algorithm>

#include "base/text.h"
#include "server/metrics/collectors.h"

namespace pmuscope {

void write_event_info(const Collected& collected, FamilyWriter& out) {
  const Plan& plan = collected.plan;
  out.begin("pmuscope_event_info", "How an event is counted on each PMU.");
  for (const PlannedEvent& event : plan.events) {
    for (const EventOrigin& origin : event.origins) {
      out.add({{"event", event.stem},
               {"group", event.group ? plan.groups[*event.group] : ""},
               {"pmu", valid_utf8(origin.pmu)},
               {"encoding", valid_utf8(origin.encoding)}},
              1);
    }
  }
  out.begin("pmuscope_event_available",
            "Whether an event that was asked for is counted, or why not.");
  for (size_t i = 0; i < plan.events.size(); ++i) {
    const bool is_closed = collected.report.is_closed(i);
    out.add({{"event", plan.events[i].stem}, {"reason", is_closed ? "over_budget" : ""}},
            is_closed ? 0 : 1);
  }
  for (const MissingEvent& event : plan.missing) {
    out.add({{"event", event.stem}, {"reason", event.reason}}, 0);
  }
  out.begin("pmuscope_rotated_groups",
            "Hardware groups that take turns because they do not fit on a PMU at once.");
  size_t rotated = 0;
  for (const Rotation& rotation : plan.rotations) rotated = std::max(rotated, rotation.groups);
  out.add({}, static_cast<double>(rotated));
}

}  // namespace pmuscope

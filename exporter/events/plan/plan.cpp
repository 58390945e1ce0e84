#include "events/plan/plan.h"

namespace pmuscope {

std::string Plan::only_on(const PlannedEvent& event) const {
  if (!event.group || event.origins.size() >= core_types) return {};
  std::string pmus;
  for (const EventOrigin& origin : event.origins)
    (pmus += pmus.empty() ? "" : " and ") += origin.pmu;
  return pmus;
}

}  // namespace pmuscope

#include "metrics/exposition.h"

#include <array>

#include "metrics/collectors.h"

namespace pmuscope {
namespace {

// clang-format off
constexpr auto kCollectors = std::to_array<Collector*>({
    write_event_counts,
    write_coverage,
    write_delays,
    write_cgroup_stats,
    write_cgroup_info,
    write_event_info,
    write_node_info,
    write_counting_health,
    write_own_process,
});
// clang-format on

}  // namespace

void write_exposition(const NodeFacts& node, const Plan& plan, const Report& report,
                      const OwnProcess& process,
                      const std::function<bool(std::string_view)>& sink) {
  const Collected collected{node, plan, report, process};
  FamilyWriter out(sink);
  for (Collector* collector : kCollectors) {
    if (!out.client_gone()) collector(collected, out);
  }
  out.finish();
}

}  // namespace pmuscope

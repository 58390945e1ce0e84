#include "server/metrics/exposition.h"

#include <array>

#include "server/metrics/collectors.h"

namespace pmuscope {
namespace {

// clang-format off
constexpr auto kCollectors = std::to_array<Collector*>({
    write_event_counts,
    write_coverage,
    write_delays,
    write_functions,
    write_cgroup_stats,
    write_cgroup_info,
    write_event_info,
    write_node_info,
    write_huge_pages,
    write_counting_health,
    write_profile_health,
    write_own_process,
});
// clang-format on

}  // namespace

void write_exposition(const NodeFacts& node, const Plan& plan, const Report& report,
                      const OwnProcess& process, const std::function<bool(std::string_view)>& sink,
                      Format format) {
  const Collected collected{node, plan, report, process};
  const Families families = [&collected](FamilyWriter& out) {
    for (Collector* collector : kCollectors) {
      if (!out.client_gone()) collector(collected, out);
    }
  };
  if (format == Format::kText) {
    write_text(families, sink);
  } else {
    write_protobuf(families, process.start_time_seconds, sink);
  }
}

}  // namespace pmuscope

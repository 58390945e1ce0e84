#include <fmt/core.h>

#include "server/metrics/collectors.h"

namespace pmuscope {

void write_huge_pages(const Collected& collected, FamilyWriter& out) {
  if (!collected.report.huge_pages) return;
  const HugePageHost& host = *collected.report.huge_pages;
  out.single("pmuscope_node_huge_page_info", "The node's modes of transparent huge pages.", 1,
             {{"enabled", host.enabled.value},
              {"defrag", host.defrag},
              {"shmem_enabled", host.shmem_enabled.value}});
  const auto counter = [&](const char* stem, const char* help, uint64_t count) {
    if (collected.has_event(stem)) return;
    out.begin(fmt::format("pmuscope_node_{}_total", stem), help);
    out.add_since(unix_seconds_at_boot(), {}, static_cast<double>(count));
  };
  counter("huge_page_faults", "Page faults that got a transparent huge page.", host.faults);
  counter("huge_page_fallbacks", "Page faults that wanted one, and got small pages.",
          host.fallbacks);
  counter("huge_page_limit_fallbacks", "Those of them that a cgroup's limit refused.",
          host.limit_fallbacks);
}

}  // namespace pmuscope

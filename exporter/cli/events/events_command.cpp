#include <fmt/core.h>

#include <memory>

#include "cli/events/listing.h"
#include "cli/flags/command.h"

namespace pmuscope {

Command events_command() {
  const auto options = std::make_shared<EventsOptions>();
  return {
      .name = "events",
      .summary = "List the events, or show how each NAME resolves",
      .flags =
          {{"--cpu", "ID",
            "Resolve for another CPU: perf's id (GenuineIntel-6-8F) or an Arm MIDR (0x410fd0c0)",
            set_text(options->cpu)},
           {"--json", "", "Print JSON", &options->json},
           {"--path.sysfs", "PATH", "Where sysfs is mounted (default: /sys)",
            set_text(options->paths.sysfs)},
           {"--path.procfs", "PATH", "Where procfs is mounted (default: /proc)",
            set_text(options->paths.procfs)},
           {"NAME", "NAME", "An event, a preset or a list of them", &options->names}},
      .run = [options] {
        fmt::print("{}", list_events(*options));
        return 0;
      }};
}

}  // namespace pmuscope

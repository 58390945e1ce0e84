#include <fmt/core.h>

#include <climits>
#include <memory>

#include "base/error.h"
#include "cli/flags/command.h"
#include "cli/serve/release_signal.h"

namespace pmuscope {
namespace {

struct ReleaseOptions {
  Duration time = kDefaultReleaseTime;
  size_t pid = 0;
};

int run_release(const ReleaseOptions& options) {
  std::vector<pid_t> exporters = find_exporters();
  if (options.pid != 0) {
    std::erase_if(exporters, [&](pid_t pid) { return static_cast<size_t>(pid) != options.pid; });
  }
  if (exporters.empty()) {
    throw Error(fmt::format(
        "{}; in Kubernetes, run this in the exporter's pod with kubectl exec",
        options.pid != 0 ? fmt::format("pid {} is not an exporter of this release", options.pid)
                         : "no exporter of this release is running here"));
  }
  for (const pid_t exporter : exporters) {
    send_release(exporter, options.time);
    if (options.time == Duration::zero()) {
      fmt::print("pid {} takes its hardware counters back\n", exporter);
    } else {
      fmt::print("pid {} gives up its hardware counters for {} s\n", exporter,
                 to_seconds(options.time));
    }
  }
  return 0;
}

}  // namespace

Command release_command() {
  const auto options = std::make_shared<ReleaseOptions>();
  return {.name = "release",
          .summary = "Make the running exporter leave the hardware counters to perf for a while",
          .flags = {{"--duration", "DURATION", "For how long; 0s takes them back (default 10m)",
                     [options](const std::string& value) {
                       options->time = parse_duration(value);
                       if (options->time > kMaxReleaseTime) {
                         throw UsageError("give 24h or less; for longer, change --events");
                       }
                     }},
                    {"-p,--pid", "N", "Only this exporter (default: all that run here)",
                     set_count(options->pid, 1, INT_MAX)}},
          .run = [options] { return run_release(*options); }};
}

}  // namespace pmuscope

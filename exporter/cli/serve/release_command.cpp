#include <fmt/core.h>

#include <climits>
#include <memory>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/flags/command.h"
#include "cli/serve/release_signal.h"

namespace pmuscope {
namespace {

struct ReleaseOptions {
  Duration time = kDefaultReleaseTime;
  size_t pid = 0;
};

// Takes the text of /proc/PID/status. Of pmuscope's commands, only `serve` catches the signal.
bool is_exporter(const std::string& status) {
  constexpr std::string_view kCaught = "\nSigCgt:\t";
  constexpr size_t kMaskDigits = 16;
  const size_t field = status.find(kCaught);
  if (!status.starts_with("Name:\tpmuscope\n") || field == std::string::npos) return false;
  const auto caught =
      parse_integer<uint64_t>(status.substr(field + kCaught.size(), kMaskDigits), 16);
  return ((caught.value_or(0) >> (kReleaseSignal - 1)) & 1) != 0;
}

// The exporters in this pid namespace. Unless `only` is 0, no other pid is returned.
std::vector<pid_t> find_exporters(pid_t only) {
  std::vector<pid_t> exporters;
  for (const std::string& name : directory_names("/proc")) {
    const std::optional<pid_t> pid = parse_integer<pid_t>(name);
    if (!pid || (only != 0 && *pid != only)) continue;
    if (is_exporter(read_kernel_file("/proc/" + name + "/status").value_or("")))
      exporters.push_back(*pid);
  }
  return exporters;
}

void send_release(pid_t exporter, Duration time) {
  const auto seconds = static_cast<int>(std::chrono::ceil<std::chrono::seconds>(time).count());
  if (::sigqueue(exporter, kReleaseSignal, {.sival_int = seconds}) != 0) {
    throw system_failure(fmt::format("signal the exporter, pid {}", exporter), errno,
                         "run this as root or as the exporter's user");
  }
}

int run_release(const ReleaseOptions& options) {
  const std::vector<pid_t> exporters = find_exporters(static_cast<pid_t>(options.pid));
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

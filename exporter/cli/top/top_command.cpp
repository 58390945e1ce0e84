#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <memory>

#include "base/error.h"
#include "base/log.h"
#include "cli/flags/command.h"
#include "cli/target/target_flags.h"
#include "cli/top/top.h"

namespace pmuscope {
namespace {

Flag sort_flag(TopView& view) {
  std::vector<std::string> names;
  for (const Formula& column : top_columns()) names.push_back(column.top->name);
  return {"--sort", "COLUMN",
          fmt::format("{} or {} (default {})", fmt::join(names.begin(), names.end() - 1, ", "),
                      names.back(), names.front()),
          [&view, names](const std::string& value) {
            std::string name;
            set_choice(name, names)(value);
            view.sort_column = static_cast<size_t>(std::ranges::find(names, name) - names.begin());
          }};
}

int start_top(const TopOptions& options, ServeOptions& host) {
  if (host.log_level == "info") host.log_level = uses_full_screen(options) ? "error" : "warn";
  log::configure(host.log_level, host.log_format);
  // A warning would not be seen behind the table.
  if (!host.names.containers_socket.empty()) require_container_engine(host.names.containers_socket);
  run_top(options, host.engine, host.names);
  return 0;
}

}  // namespace

Command top_command() {
  const auto options = std::make_shared<TopOptions>();
  const auto host = std::make_shared<ServeOptions>();
  std::vector<Flag> flags = {
      {"--interval", "DURATION", "Time between snapshots, 100ms or more (default 2s)",
       [options](const std::string& value) {
         options->interval = parse_duration(value);
         if (options->interval < std::chrono::milliseconds(100))
           throw UsageError("give 100ms or more");
       }},
      {"-n,--iterations", "N", "Stop after N snapshots (default: at q or Ctrl-C)",
       set_count(options->iterations, 1, 1'000'000'000)},
      sort_flag(options->view),
      {"--processes", "N", "Processes to show under each cgroup (default 5)",
       set_count(options->view.processes, 0, kMaxTopProcesses)},
      {"--plain", "", "Print snapshots, as when not on a terminal", &options->plain},
      containers_socket_flag(host->names),
  };
  for (Flag& flag : serve_flags(*host)) {
    if (flag.names == "--process.program" || flag.names == "--process.name") {
      flags.push_back(std::move(flag));
    }
  }
  return {"top", "Show a live table of cgroups and their processes",
          with_host_flags(std::move(flags), *host),
          [options, host] { return start_top(*options, *host); }};
}

}  // namespace pmuscope

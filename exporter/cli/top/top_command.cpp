#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <memory>

#include "base/error.h"
#include "cli/flags/command.h"
#include "cli/flags/shared_flags.h"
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

// What the flags of `top` set.
struct TopCommand {
  TopOptions top;
  HostOptions host;
  EngineOptions engine;
  NameOptions names = name_options_from_environment();
};

int start_top(TopCommand& options) {
  std::string& level = options.host.log_level;
  if (level == "info") level = uses_full_screen(options.top) ? "error" : "warn";
  options.host.configure_log();
  // A warning about the socket would not be seen behind the table, so a bad one is an error.
  const std::string& socket = options.names.containers_socket;
  if (!socket.empty()) require_container_engine(socket);
  options.engine.host = options.host.host;
  run_top(options.top, options.engine, options.names);
  return 0;
}

}  // namespace

Command top_command() {
  const auto options = std::make_shared<TopCommand>();
  std::vector<Flag> flags = {
      {"--interval", "DURATION", "Time between snapshots, 100ms or more (default 2s)",
       [options](const std::string& value) {
         options->top.interval = parse_duration(value);
         if (options->top.interval < std::chrono::milliseconds(100))
           throw UsageError("give 100ms or more");
       }},
      {"-n,--iterations", "N", "Stop after N snapshots (default: at q or Ctrl-C)",
       set_count(options->top.iterations, 1, 1'000'000'000)},
      sort_flag(options->top.view),
      {"--processes", "N", "Processes to show under each cgroup (default 5)",
       set_count(options->top.view.processes, 0, kMaxTopProcesses)},
      {"--plain", "", "Print snapshots, as when not on a terminal", &options->top.plain},
      containers_socket_flag(options->names),
      program_mode_flag(options->engine.programs),
      program_name_flag(options->engine.programs),
  };
  return {"top", "Show a live table of cgroups and their processes",
          with_host_flags(std::move(flags), options->host),
          [options] { return start_top(*options); }};
}

}  // namespace pmuscope

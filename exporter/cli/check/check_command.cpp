#include <memory>

#include "base/log.h"
#include "cli/check/check.h"
#include "cli/flags/command.h"
#include "cli/serve/serve_options.h"

namespace pmuscope {

Command check_command() {
  const auto options = std::make_shared<ServeOptions>();
  const auto verify = std::make_shared<bool>(false);
  std::vector<Flag> flags = serve_flags(*options);
  flags.push_back({"--verify", "",
                   "Count a known workload for a few seconds, and compare with the kernel's counts",
                   verify.get()});
  return {.name = "check",
          .summary = "Show what this host can count, and why not the rest",
          .flags = std::move(flags),
          .run =
              [options, verify] {
                log::configure(options->log_level, options->log_format);
                const std::string& socket = options->names.containers_socket;
                if (!socket.empty()) require_container_engine(socket);
                return run_check(
                    options->engine, options->profiler.events,
                    [&] { return WebServer(options->web).url(); }, *verify);
              },
          .reads_config_file = true};
}

}  // namespace pmuscope

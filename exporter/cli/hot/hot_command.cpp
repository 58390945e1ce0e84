#include <fmt/core.h>

#include <memory>

#include "cli/flags/command.h"
#include "cli/hot/hot.h"
#include "cli/hot/sampling_rate.h"
#include "cli/target/target_flags.h"

namespace pmuscope {

Command hot_command() {
  const auto options = std::make_shared<HotOptions>();
  const auto host = std::make_shared<HostOptions>();
  return {
      .name = "hot",
      .summary = "Show in which code an event happens",
      .flags = with_target_flags(
          {
              {"-e,--event", "EVENT",
               "One event in perf's syntax (default: cycles, else cpu-clock)",
               set_text(options->event)},
              {"-F,--frequency", "HZ",
               fmt::format("Samples a second on each CPU (default about {}; every fault or switch)",
                           kDefaultHertz),
               set_count(options->hertz, 1, 100'000)},
              {"--period", "N", "Take a sample every N events instead",
               set_count(options->period, 1, 1'000'000'000'000)},
              duration_flag(options->target, "10s, or until COMMAND ends"),
              {"-G", "PATH", "As --cgroup", set_text(options->target.cgroup)},
              {"--rows", "N", "Rows in each table (default 10)",
               set_count(options->rows, 1, 100'000)},
              {"--annotate", "", "Also list the hottest regions' source lines and instructions",
               &options->annotate},
              {"--debuginfod", "", "Fetch missing debug files from the servers in DEBUGINFOD_URLS",
               &options->debuginfod},
              {"--own", "REGEX", "Only functions whose name or file matches are the workload's own",
               [options](const std::string& value) { options->own.own.emplace(value); }},
              {"--not-own", "REGEX", "Functions whose name or file matches are not its own",
               [options](const std::string& value) { options->own.not_own.emplace(value); }},
              {"--runtime-frames", "", "Also show a language runtime's own native frames",
               &options->runtime_frames},
              {"--full-names", "", "Show functions with their template arguments and parameters",
               &options->full_names},
              {"--json", "", "Write JSON", &options->json},
              {"--pprof", "FILE",
               "Also write a pprof profile with call stacks; - is standard output",
               set_text(options->pprof)},
              {"--folded", "FILE",
               "Also write the call stacks as folded text; - is standard output",
               set_text(options->folded)},
              {"--flamegraph", "FILE",
               "Also write a flame graph as a web page; - is standard output",
               set_text(options->flame_graph)},
              {"--link-order", "FILE",
               "Also write the hottest program's symbols in an order for lld; - is standard output",
               set_text(options->link_order)},
              {"-o,--output", "FILE", "Write the report to this file", set_text(options->output)},
          },
          options->target, *host),
      .run =
          [options, host] {
            host->configure_log();
            return run_hot(*options, host->host);
          },
      .runs_a_program = true};
}

}  // namespace pmuscope

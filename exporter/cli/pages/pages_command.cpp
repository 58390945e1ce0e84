#include <memory>

#include "cli/flags/command.h"
#include "cli/pages/pages.h"
#include "cli/target/target_flags.h"

namespace pmuscope {

Command pages_command() {
  const auto options = std::make_shared<PagesOptions>();
  const auto host = std::make_shared<HostOptions>();
  Flag duration = duration_flag(options->target, "");
  duration.help =
      "Rank by faults and TLB misses, sampled for this long; with --try, how long each count is "
      "(default 5s)";
  return {
      .name = "pages",
      .summary = "Show which memory is on huge pages, why not the rest, and the remedy",
      .flags = with_host_flags(
          {
              pid_flag(options->target, "N", "A running process"),
              cgroup_flag(options->target),
              duration,
              {"--try", "", "Count, move the process's memory to huge pages, and count again",
               &options->try_collapse},
              {"-y,--yes", "", "Do not ask before --try changes the process", &options->assume_yes},
              {"--json", "", "Write JSON", &options->json},
          },
          *host),
      .run = [options, host] {
        host->configure_log();
        run_pages(*options, host->host);
        return 0;
      }};
}

}  // namespace pmuscope

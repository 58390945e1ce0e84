// The flags that several commands have.
#pragma once

#include <string>
#include <vector>

#include "base/host.h"
#include "cli/flags/command.h"
#include "workloads/names.h"
#include "workloads/programs/program.h"

namespace pmuscope {

Flag sysfs_flag(Host& host);
Flag procfs_flag(Host& host);
Flag cgroupfs_flag(Host& host);
Flag excluded_cpus_flag(Host& host);
Flag log_level_flag(std::string& level);
Flag program_mode_flag(ProgramNamer& programs);
Flag program_name_flag(ProgramNamer& programs);
Flag containers_socket_flag(NameOptions& names);

// The defaults, with the node's name that the chart sets in $NODE_NAME.
NameOptions name_options_from_environment();

// What `stat`, `hot`, `pages` and `top` are told of the host.
struct HostOptions {
  Host host;
  std::string log_level = "info";

  void configure_log() const;
};

// The given flags, followed by those that set the options.
std::vector<Flag> with_host_flags(std::vector<Flag> flags, HostOptions& options);

}  // namespace pmuscope

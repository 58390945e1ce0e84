#pragma once

#include <optional>
#include <string>

#include "base/cpu_list.h"
#include "base/file.h"

namespace pmuscope {

// The machine that a command works on, as --path.* and --cpus.exclude describe it.
struct Host {
  HostPaths paths;
  std::string cgroupfs;                    // the mount of the cgroup hierarchy; empty to find it
  std::optional<CpuList> cpus_to_exclude;  // empty unless the user has chosen them

  // The CPUs to leave alone. By default they are those that isolcpus= and nohz_full= name, since
  // their owners want no interrupts there.
  CpuList excluded_cpus() const;

  // The online CPUs that are not excluded. Throws UsageError if there is none.
  CpuList included_cpus() const;
};

}  // namespace pmuscope

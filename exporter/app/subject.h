#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/command.h"
#include "app/serve_options.h"
#include "base/duration.h"

namespace pmuscope {

// The flags of serve that describe the host, for a command that counts on it.
std::vector<Flag> host_flags(ServeOptions& options);

// What `stat` or `hot` is pointed at, and for how long.
struct Subject {
  size_t pid = 0;
  std::string cgroup;
  std::vector<std::string> command;
  std::optional<Duration> duration;
  ServeOptions host;
  std::string cgroup_directory;  // set by settle()

  // The given flags, then those that fill in this object.
  std::vector<Flag> flags(std::vector<Flag> first);

  Flag duration_flag(const std::string& default_text);

  // Checks that one subject was given, and finds the cgroup and its hierarchy.
  // Throws UsageError or Error.
  void settle();

  // "make -j4", "pid 812" or "cgroup /system.slice"
  std::string describe() const;
};

// Tells a user at a terminal what the silence means.
void mention_how_to_stop(const Subject& subject);

// Tells the user if some CPUs are not looked at.
void mention_excluded_cpus(const CpuList& cpus);

}  // namespace pmuscope

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/cpu_list.h"
#include "base/duration.h"

namespace pmuscope {

// What `stat` or `hot` is pointed at, and for how long.
struct Subject {
  size_t pid = 0;
  std::string cgroup;
  std::vector<std::string> command;
  std::optional<Duration> duration;
  bool kills_children = false;   // of the command, when the run ends
  std::string cgroup_directory;  // set by settle()

  // Checks that one subject was given, and finds the cgroup under `cgroupfs`, which it sets to
  // the mount of that cgroup's hierarchy. Throws UsageError or Error.
  void settle(std::string& cgroupfs);

  // "make -j4", "pid 812" or "cgroup /system.slice"
  std::string describe() const;
};

// Tells a user at a terminal what the silence means.
void mention_how_to_stop(const Subject& subject);

// Tells the user if some CPUs are not looked at.
void mention_excluded_cpus(const CpuList& cpus);

}  // namespace pmuscope

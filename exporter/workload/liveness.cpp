#include "workload/liveness.h"

#include <fmt/core.h>
#include <unistd.h>

#include "base/text.h"

namespace pmuscope {

bool cgroup_lives(const Hierarchy& hierarchy, const std::string& path) {
  return !hierarchy.mount.empty() && ::access((hierarchy.mount + path).c_str(), F_OK) == 0;
}

bool process_lives(const HostPaths& paths, uint32_t pid, const std::string& comm) {
  // "PID (COMM) STATE ...". A kernel thread's name is longer there than the 15 bytes we have.
  constexpr size_t kCommBytes = 15;
  const std::string stat =
      read_kernel_file(fmt::format("{}/{}/stat", paths.procfs, pid)).value_or("");
  const size_t open = stat.find('(');
  const size_t close = stat.rfind(") ");
  if (open == std::string::npos || close == std::string::npos) return false;
  const std::string name = stat.substr(open + 1, close - open - 1);
  const bool is_one_of_many =
      name.starts_with(comm + "/") || (name.starts_with("kworker/") && name.starts_with(comm));
  return stat[close + 2] != 'Z' &&
         (is_one_of_many || valid_utf8(name.substr(0, kCommBytes)) == comm);
}

}  // namespace pmuscope

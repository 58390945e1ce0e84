#include "probe/target.h"

#include <sys/stat.h>

#include <cerrno>

#include "base/error.h"

namespace pmuscope {
namespace {

uint64_t inode_of(const std::string& path, std::string_view remedy) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) throw system_failure("find " + path, errno, remedy);
  return status.st_ino;
}

Target process_target(pmu_target_kind kind, pid_t pid) {
  return {.kind = kind,
          .pid = static_cast<uint32_t>(pid),
          .pid_namespace = inode_of("/proc/self/ns/pid", "mount /proc")};
}

}  // namespace

Target command_target(pid_t pid) { return process_target(PMU_TARGET_COMMAND, pid); }

Target pid_target(pid_t pid) { return process_target(PMU_TARGET_PID, pid); }

Target cgroup_target(const std::string& directory) {
  return {.kind = PMU_TARGET_CGROUP,
          .cgroup_id = inode_of(directory, "give the path as the cgroup label shows it")};
}

}  // namespace pmuscope

#include "counting/kernel/task_filter.h"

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

}  // namespace

uint64_t own_pid_namespace() { return inode_of("/proc/self/ns/pid", "mount /proc"); }

TaskFilter command_filter(pid_t pid) {
  return {{.kind = PMU_TARGET_COMMAND, .pid_namespace = own_pid_namespace()}, {pid}};
}

TaskFilter pid_filter(std::vector<pid_t> pids) {
  return {{.kind = PMU_TARGET_PID, .pid_namespace = own_pid_namespace()}, std::move(pids)};
}

TaskFilter thread_filter(std::vector<pid_t> threads) {
  return {{.kind = PMU_TARGET_THREAD, .pid_namespace = own_pid_namespace()}, std::move(threads)};
}

TaskFilter cgroup_filter(const std::string& directory) {
  return {{.kind = PMU_TARGET_CGROUP,
           .cgroup_id = inode_of(directory, "give the path as the cgroup label shows it")}};
}

}  // namespace pmuscope

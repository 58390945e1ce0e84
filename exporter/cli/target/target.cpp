#include "cli/target/target.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include <filesystem>

#include "base/error.h"
#include "base/output.h"
#include "workloads/cgroups/hierarchy.h"

namespace pmuscope {
namespace {

bool is_cgroup_directory(const std::filesystem::path& path) {
  struct statfs status {};
  std::error_code ignored;
  return ::statfs(path.c_str(), &status) == 0 && std::filesystem::is_directory(path, ignored) &&
         (status.f_type == CGROUP_SUPER_MAGIC || status.f_type == CGROUP2_SUPER_MAGIC);
}

// A directory is used with the hierarchy that it lies in. Any other path is a `cgroup` label, which
// is looked for in every hierarchy. A running exporter chose its hierarchy when it started, and the
// choice could be different by now.
void find_cgroup(Target& target, std::string& cgroupfs) {
  namespace fs = std::filesystem;
  if (target.cgroup.starts_with('/') && is_cgroup_directory(target.cgroup)) {
    fs::path mount = fs::canonical(target.cgroup);
    target.cgroup_directory = mount;
    while (mount.has_relative_path() && is_cgroup_directory(mount.parent_path())) {
      mount = mount.parent_path();
    }
    cgroupfs = mount;
    return;
  }
  const std::vector<std::string> mounts = hierarchy_mounts(cgroupfs);
  if (mounts.empty()) {
    throw Error(
        "the host's cgroup tree is not mounted here; mount it and give it as --path.cgroupfs, or "
        "give --cgroup a directory under /sys/fs/cgroup");
  }
  const std::string label = fs::path("/" + target.cgroup).lexically_normal();
  for (const std::string& mount : mounts) {
    if (!is_cgroup_directory(mount + label)) continue;
    cgroupfs = mount;
    target.cgroup_directory = mount + label;
    return;
  }
  throw Error(
      fmt::format("there is no cgroup {} under {}; give the path as the cgroup label or "
                  "`pmuscope top` shows it, or as a directory",
                  target.cgroup, fmt::join(mounts, ", ")));
}

void choose_cpus(const Target& target, Host& host) {
  if (target.all_cpus && !host.cpus_to_exclude) host.cpus_to_exclude.emplace();
  if (target.cpus.empty()) return;
  const CpuList online = online_cpus(host.paths);
  if (const CpuList missing = without(target.cpus, online); !missing.empty()) {
    throw UsageError(fmt::format("CPU {} is not online; give -C some of the {} that are",
                                 missing.front(), online.size()));
  }
  host.cpus_to_exclude = without(online, target.cpus);
}

}  // namespace

void Target::resolve(Host& host) {
  if ((pids.empty() ? 0 : 1) + (threads.empty() ? 0 : 1) + (cgroup.empty() ? 0 : 1) > 1) {
    throw UsageError("give only one of --pid, --tid and --cgroup");
  }
  if (has_tasks() && (all_cpus || !cpus.empty())) {
    tell_user("as with perf, -p and -t override -a and -C");
    all_cpus = false;
    cpus.clear();
  }
  if (is_command() && command.empty()) {
    throw UsageError("give a target: -- COMMAND, --pid=N, --tid=N, --cgroup=PATH, -a or -C CPUS");
  }
  if (kills_children && command.empty()) {
    throw UsageError(
        "--kill-children is for -- COMMAND; a running process or cgroup is never ended");
  }
  choose_cpus(*this, host);
  if (!cgroup.empty()) find_cgroup(*this, host.cgroupfs);
}

bool Target::is_timed_by_sleep() const {
  return !is_command() && !command.empty() &&
         std::filesystem::path(command[0]).filename() == "sleep";
}

TaskFilter Target::task_filter(pid_t child) const {
  if (!pids.empty()) return pid_filter(pids);
  if (!threads.empty()) return thread_filter(threads);
  if (!cgroup.empty()) return cgroup_filter(cgroup_directory);
  return is_command() ? command_filter(child) : TaskFilter{};
}

std::string Target::describe() const {
  if (!pids.empty()) return fmt::format("pid {}", fmt::join(pids, ","));
  if (!threads.empty()) return fmt::format("thread {}", fmt::join(threads, ","));
  if (is_command()) return fmt::format("{}", fmt::join(command, " "));
  const std::string where = fmt::format("CPU(s) {}", fmt::join(cpus, ","));
  if (cgroup.empty()) return cpus.empty() ? "system wide" : where;
  return "cgroup " + cgroup + (cpus.empty() ? "" : " on " + where);
}

void mention_how_to_stop(const Target& target) {
  if (!target.command.empty() || ::isatty(STDERR_FILENO) == 0) return;
  const std::string time =
      target.duration ? fmt::format(" for {} s", to_seconds(*target.duration)) : "";
  tell_user(fmt::format("measuring {}{}; Ctrl-C stops and reports", target.describe(), time));
}

void mention_excluded_cpus(const CpuList& cpus) {
  if (cpus.empty()) return;
  tell_user(fmt::format("work on CPUs {} is left out; --cpus.exclude=none includes it",
                        fmt::join(cpus, ",")));
}

void mention_unfollowed(bool of_cgroup, uint64_t count) {
  if (count == 0) return;
  tell_user(
      of_cgroup
          ? fmt::format("warning: work in a cgroup over {} levels deep was left out; if "
                        "it is the target's, name a cgroup nearer to it",
                        PMU_MAX_CGROUP_DEPTH)
          : fmt::format("warning: {} children were left out, as too many lived at once", count));
}

}  // namespace pmuscope

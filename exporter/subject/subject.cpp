#include "subject/subject.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include <filesystem>

#include "base/error.h"
#include "base/output.h"
#include "workload/hierarchy.h"

namespace pmuscope {
namespace {

bool is_cgroup_directory(const std::filesystem::path& path) {
  struct statfs status {};
  std::error_code ignored;
  return ::statfs(path.c_str(), &status) == 0 && std::filesystem::is_directory(path, ignored) &&
         (status.f_type == CGROUP_SUPER_MAGIC || status.f_type == CGROUP2_SUPER_MAGIC);
}

// A directory brings its own hierarchy. Anything else is a label, and is looked for in every
// hierarchy: a running exporter chose its own at its start, and serve may choose another by now.
void find_cgroup(Subject& subject, std::string& cgroupfs) {
  namespace fs = std::filesystem;
  if (subject.cgroup.starts_with('/') && is_cgroup_directory(subject.cgroup)) {
    fs::path mount = fs::canonical(subject.cgroup);
    subject.cgroup_directory = mount;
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
  const std::string label = fs::path("/" + subject.cgroup).lexically_normal();
  for (const std::string& mount : mounts) {
    if (!is_cgroup_directory(mount + label)) continue;
    cgroupfs = mount;
    subject.cgroup_directory = mount + label;
    return;
  }
  throw Error(
      fmt::format("there is no cgroup {} under {}; give the path as the cgroup label or "
                  "`pmuscope top` shows it, or as a directory",
                  subject.cgroup, fmt::join(mounts, ", ")));
}

}  // namespace

void Subject::settle(std::string& cgroupfs) {
  if ((pid != 0 ? 1 : 0) + (cgroup.empty() ? 0 : 1) + (command.empty() ? 0 : 1) != 1) {
    throw UsageError("give exactly one of --pid=N, --cgroup=PATH and -- COMMAND");
  }
  if (kills_children && command.empty()) {
    throw UsageError(
        "--kill-children is for -- COMMAND; a running process or cgroup is only watched");
  }
  if (!cgroup.empty()) find_cgroup(*this, cgroupfs);
}

std::string Subject::describe() const {
  if (pid != 0) return fmt::format("pid {}", pid);
  return command.empty() ? "cgroup " + cgroup : fmt::format("{}", fmt::join(command, " "));
}

void mention_how_to_stop(const Subject& subject) {
  if (!subject.command.empty() || ::isatty(STDERR_FILENO) == 0) return;
  const std::string time =
      subject.duration ? fmt::format(" for {} s", to_seconds(*subject.duration)) : "";
  tell_user(fmt::format("watching {}{}; Ctrl-C stops and reports", subject.describe(), time));
}

void mention_excluded_cpus(const CpuList& cpus) {
  if (cpus.empty()) return;
  tell_user(fmt::format("work on CPUs {} is left out; --cpus.exclude=none includes it",
                        fmt::join(cpus, ",")));
}

}  // namespace pmuscope

#include "workloads/cgroups/hierarchy.h"

#include <fmt/core.h>
#include <mntent.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <tuple>

#include "base/error.h"
#include "workloads/cgroups/cgroup_path.h"

namespace pmuscope {
namespace {

// In the order of pmu_hierarchy, which is the order of preference: systemd gives each service its
// own memory and pids cgroup, and every container runtime uses them.
constexpr std::array kHierarchyNames = {"v2",      "memory",     "pids",    "cpuacct",
                                        "cpu",     "perf_event", "cpuset",  "freezer",
                                        "devices", "blkio",      "hugetlb", "net_cls"};

struct CgroupMount {
  std::string directory;
  pmu_hierarchy kind;
  bool whole;  // false for the subtree that a cgroup namespace mounts
};

std::vector<CgroupMount> cgroup_mounts() {
  const std::string mounts_file = "/proc/self/mounts";
  const std::unique_ptr<FILE, int (*)(FILE*)> table(::setmntent(mounts_file.c_str(), "re"),
                                                    ::endmntent);
  if (!table) throw system_failure("read " + mounts_file, errno, "mount /proc");
  std::vector<CgroupMount> mounts;
  while (const mntent* entry = ::getmntent(table.get())) {
    // A later mount hides an earlier one.
    std::erase_if(mounts,
                  [&](const CgroupMount& mount) { return mount.directory == entry->mnt_dir; });
    const std::string_view type = entry->mnt_type;
    const auto* name =
        std::find_if(kHierarchyNames.begin(), kHierarchyNames.end(), [&](auto option) {
          return type == "cgroup2" || (type == "cgroup" && ::hasmntopt(entry, option) != nullptr);
        });
    struct stat status {};
    if (name == kHierarchyNames.end() || ::stat(entry->mnt_dir, &status) != 0) continue;
    mounts.push_back({entry->mnt_dir, static_cast<pmu_hierarchy>(name - kHierarchyNames.begin()),
                      status.st_ino == 1});
  }
  return mounts;
}

// Larger is better. In order of weight: the mount shows the whole tree, holds containers, has any
// cgroups, is v1, and comes early in kHierarchyNames.
auto mount_rank(const CgroupMount& mount) {
  namespace fs = std::filesystem;
  bool has_containers = false;
  bool has_children = false;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(mount.directory, error), end;
       !error && !has_containers && entry != end; entry.increment(error)) {
    if (!entry->is_directory(error)) continue;
    has_children = true;
    const CgroupNames names =
        names_from_path(entry->path().native().substr(mount.directory.size()));
    has_containers = !names.container_id.empty();
  }
  return std::tuple(mount.whole, has_containers, has_children, mount.kind != PMU_V2, -mount.kind);
}

// The mounts at or under `root`, best first.
std::vector<CgroupMount> ranked_mounts(std::vector<CgroupMount> candidates,
                                       const std::string& root) {
  if (!root.empty()) {
    std::error_code ignored;
    const std::string wanted = std::filesystem::canonical(root, ignored).native() + "/";
    std::erase_if(candidates, [&](const CgroupMount& mount) {
      return ignored || !(mount.directory + "/").starts_with(wanted);
    });
    if (candidates.empty()) {
      throw UsageError(fmt::format(
          "'{}' is not where cgroup v2 or a v1 controller is mounted; `grep cgroup /proc/mounts` "
          "lists the mounts",
          root));
    }
  }
  if (candidates.size() > 1) {
    std::map<std::string, decltype(mount_rank(candidates.front()))> ranks;
    for (const CgroupMount& mount : candidates) ranks[mount.directory] = mount_rank(mount);
    const auto rank_of = [&](const CgroupMount& mount) { return ranks.at(mount.directory); };
    std::ranges::stable_sort(candidates, std::greater(), rank_of);
  }
  return candidates;
}

}  // namespace

std::vector<std::string> hierarchy_mounts(const std::string& root) {
  std::vector<std::string> directories;
  for (const CgroupMount& mount : ranked_mounts(cgroup_mounts(), root)) {
    if (mount.whole) directories.push_back(mount.directory);
  }
  return directories;
}

Hierarchy find_hierarchy(const std::string& root) {
  const std::vector<CgroupMount> all = cgroup_mounts();
  const std::vector<CgroupMount> candidates = ranked_mounts(all, root);
  if (candidates.empty()) return {};
  const CgroupMount* chosen = &candidates.front();

  const auto v2_mounts = std::ranges::count(all, PMU_V2, &CgroupMount::kind);
  Hierarchy hierarchy{.kind = chosen->kind,
                      .name = kHierarchyNames.at(chosen->kind),
                      .mode = v2_mounts == std::ssize(all) ? "v2"
                              : v2_mounts == 0             ? "v1"
                                                           : "hybrid",
                      .mount = chosen->whole ? chosen->directory : ""};
  if (chosen->kind == PMU_V2) hierarchy.memory_mount = hierarchy.mount;
  for (const CgroupMount& mount : all) {
    if (mount.kind == PMU_V1_MEMORY && mount.whole) {
      hierarchy.memory_mount = mount.directory;
      hierarchy.memory_is_v1 = true;
    }
  }
  return hierarchy;
}

}  // namespace pmuscope

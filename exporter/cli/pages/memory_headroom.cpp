#include "cli/pages/memory_headroom.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <optional>

#include "base/error.h"
#include "base/text.h"

namespace pmuscope {
namespace {

struct LimitFiles {
  std::vector<const char*> limits;
  const char* usage;
  const char* inactive_cache;  // a key of memory.stat
};

// Lines are "NUMBER:CONTROLLERS:PATH". Returns nothing if no hierarchy can have the memory
// controller.
std::optional<std::pair<std::string, bool>> memory_cgroup_and_is_v1(const std::string& text) {
  std::optional<std::pair<std::string, bool>> found;
  for (std::string_view line : split(text, '\n')) {
    line.remove_prefix(line.find(':') + 1);
    const auto controllers = split(line.substr(0, line.find(':')), ',');
    const std::string path(line.substr(line.find(':') + 1));
    if (std::ranges::count(controllers, "memory") > 0) return std::pair(path, true);
    if (controllers.empty()) found = {path, false};
  }
  return found;
}

std::optional<uint64_t> headroom_in(const std::string& directory, const LimitFiles& files) {
  const auto text = [&](const char* name) {
    return read_kernel_file(directory + '/' + name).value_or("");
  };
  std::optional<uint64_t> limit;
  for (const char* name : files.limits) {
    if (const auto each = parse_integer<uint64_t>(text(name)))
      limit = std::min(*each, limit.value_or(*each));
  }
  if (!limit) return std::nullopt;
  uint64_t used = parse_integer<uint64_t>(text(files.usage)).value_or(*limit);
  used -= std::min(used, number_after(text("memory.stat"), files.inactive_cache).value_or(0));
  return *limit - std::min(*limit, used);
}

}  // namespace

MemoryHeadroom memory_headroom(const std::string& directory, const Hierarchy& hierarchy,
                               const HostPaths& paths) {
  const std::string meminfo = read_kernel_file(paths.procfs + "/meminfo").value_or("");
  MemoryHeadroom headroom{number_after(meminfo, "MemAvailable:").value_or(0) << 10,
                          "the host's free memory"};
  const auto cgroup = memory_cgroup_and_is_v1(read_kernel_file(directory + "/cgroup").value_or(""));
  if (!cgroup) return headroom;
  const auto& [path, is_v1] = *cgroup;
  const std::string& mount =
      hierarchy.memory_mount.empty() && !is_v1 ? hierarchy.mount : hierarchy.memory_mount;
  std::error_code ignored;
  if (mount.empty() || path.starts_with("/..") ||
      !std::filesystem::is_directory(mount + path, ignored)) {
    throw Error(fmt::format(
        "the memory limit of its cgroup {} cannot be seen from here; run this on the host", path));
  }
  const LimitFiles files =
      is_v1 ? LimitFiles{{"memory.limit_in_bytes"}, "memory.usage_in_bytes", "total_inactive_file"}
            : LimitFiles{{"memory.max", "memory.high"}, "memory.current", "inactive_file"};
  for (std::filesystem::path each = path;; each = each.parent_path()) {
    const std::optional<uint64_t> bytes = headroom_in(mount + each.string(), files);
    if (bytes && *bytes < headroom.bytes)
      headroom = {*bytes, "the memory limit of the cgroup " + each.string()};
    if (!each.has_relative_path()) return headroom;
  }
}

}  // namespace pmuscope

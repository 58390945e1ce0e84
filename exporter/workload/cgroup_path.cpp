#include "workload/cgroup_path.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "workload/names.h"

namespace pmuscope {
namespace {

constexpr size_t kContainerIdLength = 64;
constexpr size_t kShortContainerIdLength = 12;

bool is_hex_id(std::string_view text, size_t length) {
  return text.size() == length && text.find_first_not_of("0123456789abcdef") == text.npos;
}

// A UUID, or the hash of 32 digits that stands for it in a static pod.
bool is_pod_uid(std::string_view text) {
  const auto parts = split(text, '-');
  return is_hex_id(text, 32) ||
         (text.size() == 36 &&
          std::ranges::equal(parts, std::array{8U, 4U, 4U, 4U, 12U}, is_hex_id));
}

// "podUID", or systemd's "kubepods-burstable-podUID.slice" with underscores in the UID.
std::string pod_uid_in(std::string_view component) {
  if (component.ends_with(".slice")) {
    component.remove_suffix(std::string_view(".slice").size());
    component.remove_prefix(component.rfind('-') + 1);
  }
  if (!component.starts_with("pod")) return {};
  std::string uid(component.substr(3));
  std::ranges::replace(uid, '_', '-');
  return is_pod_uid(uid) ? uid : std::string();
}

// "ID", "RUNTIME-ID" or "RUNTIME_ID", with or without ".scope".
std::string_view container_id_in(std::string_view component) {
  if (component.ends_with(".scope")) component.remove_suffix(std::string_view(".scope").size());
  const size_t start = component.find_last_of("-_") + 1;
  const std::string_view id = component.substr(start);
  const bool is_monitor = component.substr(0, start).find("conmon") != component.npos;
  return is_hex_id(id, kContainerIdLength) && !is_monitor ? id : std::string_view();
}

// Slices only group units, so they are not among these.
bool is_systemd_unit(std::string_view component) {
  constexpr std::array<std::string_view, 5> kSuffixes{".service", ".scope", ".socket", ".mount",
                                                      ".swap"};
  return std::ranges::any_of(kSuffixes, [&](std::string_view suffix) {
    return component.size() > suffix.size() && component.ends_with(suffix);
  });
}

// "SLICE:RUNTIME:ID" is what a runtime makes of systemd's notation when it does not use systemd.
std::vector<std::string_view> components_of(std::string_view path) {
  std::vector<std::string_view> components;
  for (const std::string_view directory : split(path, '/')) {
    const auto parts = split(directory, ':');
    if (parts.size() == 3 && parts[0].ends_with(".slice")) {
      components.insert(components.end(), {parts[0], parts[2]});
    } else {
      components.push_back(directory);
    }
  }
  return components;
}

}  // namespace

std::vector<PodLevel> pod_levels(std::string_view path) {
  std::vector<PodLevel> levels;
  for (const std::string_view component : components_of(path)) {
    if (std::string uid = pod_uid_in(component); !uid.empty()) {
      levels.push_back({.pod_uid = std::move(uid)});
    } else if (!levels.empty() && levels.back().container_id.empty()) {
      levels.back().container_id = container_id_in(component);
    }
  }
  return levels;
}

CgroupNames names_from_path(std::string_view path) {
  CgroupNames names;
  if (const auto levels = pod_levels(path); !levels.empty()) {
    names.workload = names.pod_uid = levels.back().pod_uid;
    names.container_id = levels.back().container_id;
    return names;
  }
  std::string_view unit;
  for (const std::string_view component : components_of(path)) {
    if (const auto id = container_id_in(component); !id.empty()) names.container_id = id;
    if (is_systemd_unit(component)) unit = component;
  }
  if (!names.container_id.empty()) {
    names.workload = names.container_id.substr(0, kShortContainerIdLength);
  } else if (!unit.empty()) {
    names.workload = names.unit = valid_utf8(unit);
  } else {
    names.workload = path.empty() ? "/" : valid_utf8(path);
  }
  return names;
}

}  // namespace pmuscope

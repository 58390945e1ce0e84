#include "workloads/cgroups/cgroup_path.h"

#include <algorithm>
#include <span>

#include "base/text.h"
#include "workloads/cgroups/name_shapes.h"
#include "workloads/cgroups/unit_name.h"

namespace pmuscope {
namespace {

constexpr size_t kHashLength = 32;

// A UUID, or the hash that stands for it in a static pod.
bool is_pod_uid(std::string_view text) { return is_uuid(text) || is_hex_id(text, kHashLength); }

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

// "TASK-NUMBER", which is a container's whole id where ECS runs it without Docker.
bool is_ecs_container(std::string_view component) {
  return is_hex_id(component.substr(0, kHashLength), kHashLength) &&
         is_number(between("-", component.substr(kHashLength)));
}

using Components = std::span<const std::string_view>;

// The last component, or the component that is `levels` above the last. Empty if there is none.
std::string_view level_up(Components above, size_t levels = 0) {
  return levels < above.size() ? above[above.size() - 1 - levels] : std::string_view();
}

// "ALLOCATION.TASK.scope", or on cgroup v1 "ALLOCATION.TASK" in /nomad or a directory of it.
std::string_view nomad_task_in(std::string_view component, Components above) {
  if (!is_uuid(component.substr(0, kUuidLength))) return {};
  const bool is_v1 = level_up(above) == "nomad" || level_up(above, 1) == "nomad";
  return between(".", component.substr(kUuidLength), is_v1 ? "" : ".scope");
}

// "job_ID" in slurmstepd's scope, or on cgroup v1 in /slurm/uid_N. Later versions of Slurm write
// the job's unique id alone, which is an "s" and 13 more characters.
std::string_view slurm_job_in(std::string_view component, Components above) {
  const bool is_v1 = level_up(above).starts_with("uid_") && level_up(above, 1).starts_with("slurm");
  if (!is_v1 && !level_up(above).ends_with("slurmstepd.scope")) return {};
  const std::string_view unique = between("s", component);
  if (unique.size() == 13 && is_made_of(unique, "0123456789ABCDEFGHJKMNPQRSTVWXYZ")) {
    return component;
  }
  return between("job_", component);
}

// The system container that starts at this component, if any.
std::string machine_in(std::string_view component, Components above) {
  const std::string_view parent = level_up(above);
  if (parent == "lxc" || parent == "lxc.payload") return std::string(component);
  if (const auto name = between("lxc.payload.", component); !name.empty()) return std::string(name);
  // systemd-nspawn keeps the machine in "payload", also in a unit that someone else has named.
  if (component == "payload" && level_up(above, 1) == "machine.slice" &&
      machine_of_unit(parent).empty()) {
    return std::string(parent.substr(0, parent.rfind('.')));
  }
  return machine_of_unit(component);
}

// Splits a path at its slashes. A runtime that is given systemd's notation but does not use systemd
// creates one directory "SLICE:RUNTIME:ID", which counts as two components.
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
  // In a pod, the path gives only the pod's UID and the container's id.
  if (const auto levels = pod_levels(path); !levels.empty()) {
    names.workload = names.pod_uid = levels.back().pod_uid;
    names.container_id = levels.back().container_id;
    return names;
  }
  // Otherwise walk down the path. A deeper container, job or unit replaces the workload so far.
  const std::vector<std::string_view> components = components_of(path);
  std::string machines;  // "OUTER/INNER/"
  std::string owner;     // the workload that a container here would be part of
  std::string_view unit;
  for (size_t i = 0; i < components.size(); ++i) {
    const std::string_view component = components[i];
    const Components above(components.data(), i);
    if (const auto id = container_id_in(component); !id.empty()) {
      names.container_id = id;
      names.workload = owner.empty() ? id.substr(0, kShortIdLength) : owner;
    } else if (is_ecs_container(component)) {
      names.workload = names.container_id = component;
    }
    // Everything below a container belongs to that container, unless it is another container.
    if (!names.container_id.empty()) continue;

    if (is_systemd_unit(component)) unit = component;
    if (const auto task = nomad_task_in(component, above); !task.empty()) {
      names.workload = owner = machines + std::string(task);
    } else if (const auto job = slurm_job_in(component, above); !job.empty()) {
      names.workload = owner = machines + "job_" + std::string(job);
    } else if (is_systemd_unit(component)) {
      names.workload = machines + stable_unit_name(component);
      owner = is_containers_own_service(component) ? names.workload : "";
    } else if (component.ends_with(".slice")) {
      owner.clear();
    }
    // A system container (LXC, systemd-nspawn) adds its name in front of the workloads inside it.
    if (const std::string machine = machine_in(component, above); !machine.empty()) {
      machines += machine + '/';
      owner.clear();
    }
  }
  if (names.container_id.empty()) names.unit = valid_utf8(unit);
  if (names.workload.empty()) names.workload = path.empty() ? "/" : path;
  names.workload = valid_utf8(names.workload);
  return names;
}

}  // namespace pmuscope

#pragma once

#include <bpf/libbpf.h>

#include <memory>

#include "bpf/abi.h"
#include "counting/kernel/task_filter.h"

// Helpers for loading any of pmuscope's BPF objects. This header exposes libbpf, so include it only
// where an object is loaded.
namespace pmuscope {

struct LinkDeleter {
  void operator()(bpf_link* link) const { bpf_link__destroy(link); }
};
using Link = std::unique_ptr<bpf_link, LinkDeleter>;

// Call before opening an object. Sends libbpf's output to the debug log, and throws Error with
// the remedy if the kernel has no BTF, or a ring buffer that the programs must not use.
void prepare_libbpf();

// Throws Error with the cause and remedy of a failed load. Takes libbpf's negative errno.
void check_load(int result);

// Throws Error.
Link attach(const bpf_program* program);

// Sets the options of target.bpf.h in an opened skeleton. Returns whether follow_fork and
// follow_free are loaded, and so must be attached.
template <typename Skeleton>
bool configure_target(Skeleton& skeleton, const TaskFilter& target, pmu_hierarchy hierarchy) {
  const bool follows = target.kind != PMU_TARGET_ALL && target.kind != PMU_TARGET_CGROUP;
  skeleton.rodata->target = static_cast<const pmu_target&>(target);
  skeleton.rodata->hierarchy = hierarchy;
  bpf_program__set_autoload(skeleton.progs.follow_fork, follows);
  bpf_program__set_autoload(skeleton.progs.follow_free, follows);
  if (!follows) bpf_map__set_max_entries(skeleton.maps.followed, 1);
  bpf_map__set_max_entries(skeleton.maps.chosen, target.chosen.size() + 1);
  return follows;
}

// Fills the map `chosen` of target.bpf.h, once it is loaded. Throws Error.
void name_chosen_tasks(const bpf_map* chosen, const TaskFilter& target);

}  // namespace pmuscope

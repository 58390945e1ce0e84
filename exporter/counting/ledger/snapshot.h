#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/cgroups/cgroup_names.h"

namespace pmuscope {

struct Totals {
  std::vector<std::optional<double>> events;  // as Plan::events; empty until first measured
  std::vector<double> counted_ns;             // as Plan::groups
  double since = 0;                           // a Unix time at which the totals were still 0

  bool operator==(const Totals&) const = default;
};

struct ProcessTotals {
  std::string comm;
  uint32_t pid = 0;  // 0 unless processes are counted by pid
  Totals totals;
  std::string program;  // program and thread are empty unless they say more than comm
  std::string thread;
};

// Why a cgroup's threads were runnable and not running.
enum class WaitCause {
  kQuota,        // its CPU limit was used up
  kSelf,         // one of its own threads had the CPU
  kYielding,     // it has asked for a low priority
  kContention,   // another cgroup had the CPU
  kUnexplained,  // such as the time that an idle CPU takes to wake
};

// The `cause` label.
constexpr std::string_view name_of(WaitCause cause) {
  constexpr std::array<std::string_view, 5> kNames = {"quota", "self", "yielding", "contention",
                                                      "other"};
  return kNames.at(static_cast<size_t>(cause));
}

// The part of a cgroup's run-queue wait that has one cause.
struct WaitPart {
  WaitCause cause = WaitCause::kUnexplained;
  // For contention, the neighbour that had the CPU. Neighbours without a series of their own are
  // summed as "(other)", which has no names.
  std::string by_cgroup;
  std::shared_ptr<const CgroupNames> by_names;
  double ns = 0;
  double since = 0;  // as in Totals
};

struct CgroupTotals {
  std::string path;
  std::shared_ptr<const CgroupNames> names;
  bool renamed = false;  // these totals are final; the cgroup continues under newer labels
  Totals totals;
  std::vector<ProcessTotals> processes;
  std::vector<WaitPart> wait_parts;  // together they grow by as much as the wait
  double made_at = 0;  // the Unix time when the cgroup at this path was created; 0 if unknown
};

// Every series at one moment. Cgroups are in the order of their paths.
struct Snapshot {
  uint64_t serial = 0;  // from 1
  Totals node;
  std::vector<CgroupTotals> cgroups;
  uint64_t cgroup_overflows = 0;
  uint64_t process_overflows = 0;
};

}  // namespace pmuscope

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/plan.h"
#include "model/report.h"

namespace pmuscope {

struct TopColumn {
  const char* name;  // for --sort
  char key;
  const char* heading;
  const char* numerator;    // a stem
  const char* denominator;  // a stem, or null for a second of wall time
  double scale;
  int decimals;
};

inline constexpr auto kTopColumns = std::to_array<TopColumn>({
    {"cpu", 'c', "CPU%", "cpu_seconds", nullptr, 1e-7, 1},
    {"ipc", 'i', "IPC", "instructions", "cycles", 1, 2},
    {"itlb", 't', "iTLB/ki", "itlb_walks", "instructions", 1000, 3},
    {"dtlb", 'd', "dTLB/ki", "dtlb_walks", "instructions", 1000, 3},
    {"faults", 'f', "FAULT/s", "page_faults", nullptr, 1, 0},
    {"switches", 's', "SWITCH/s", "context_switches", nullptr, 1, 0},
});

struct TopRow {
  std::string name;  // a cgroup's path or a process's name
  std::string pod;   // namespace/pod/container, if known
  uint32_t pid = 0;
  std::array<std::optional<double>, kTopColumns.size()> values;
  std::vector<TopRow> processes;
};

// What happened between two reports. It has only what ran.
struct TopFrame {
  std::string summary;
  TopRow node;
  std::vector<TopRow> cgroups;
};

TopFrame top_frame(const Plan& plan, const Report& before, const Report& after);

struct TopView {
  size_t sort_column = 0;
  bool ascending = false;
  size_t processes = 5;  // shown under each cgroup
};

struct TopLine {
  std::string text;  // printable
  bool is_cgroup = false;
};

// The heading, the node, then the cgroups. With a width, a long path loses its beginning.
std::vector<TopLine> top_lines(TopFrame frame, const TopView& view, std::optional<size_t> width);

}  // namespace pmuscope

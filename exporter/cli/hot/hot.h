#pragma once

#include <cstddef>
#include <string>

#include "base/host.h"
#include "cli/target/target.h"
#include "profiling/stack/own_code.h"

namespace pmuscope {

struct HotOptions {
  Target target;
  std::string event;
  size_t hertz = 0;  // this and the period are 0 unless the user gave them
  size_t period = 0;
  size_t rows = 10;
  bool json = false;
  bool annotate = false;
  bool debuginfod = false;
  bool runtime_frames = false;
  bool full_names = false;
  OwnRules own;
  std::string pprof;
  std::string folded;
  std::string flame_graph;
  std::string link_order;
  std::string output;
};

// Samples, writes the reports, and returns the status to exit with. Throws UsageError or Error.
int run_hot(HotOptions options, Host host);

}  // namespace pmuscope

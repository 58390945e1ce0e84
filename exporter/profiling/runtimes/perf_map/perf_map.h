#pragma once

#include <string_view>

#include "profiling/runtimes/runtime.h"

// /tmp/perf-PID.map: a text file to which a runtime appends a line "START SIZE NAME" for each
// function that it compiles. Node, Java, .NET and Python can write one.
namespace pmuscope {

// Any process that runs JIT code may have a perf map.
std::unique_ptr<Runtime> find_perf_map(const std::shared_ptr<CodeFile>& file);

// The size of a perf map at one time. The lines have no timestamps, so these date them.
struct MapGrowth {
  uint64_t time_ns = 0;
  uint64_t size = 0;
};

// `growth` is in order of time. Malformed lines are skipped.
void read_perf_map(std::string_view text, const std::vector<MapGrowth>& growth,
                   JitSymbols& symbols);

}  // namespace pmuscope

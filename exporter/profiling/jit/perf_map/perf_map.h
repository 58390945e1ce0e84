#pragma once

#include <string_view>

#include "profiling/jit/jit_listing.h"

// /tmp/perf-PID.map: a text file to which a runtime appends a line "START SIZE NAME" for each
// function that it compiles. Node, Java, .NET and Python can write one.
namespace pmuscope {

// Any process that runs JIT code may have a perf map.
std::unique_ptr<JitListing> find_perf_map(const std::shared_ptr<CodeFile>& file);

// The size of a perf map at one time. The lines have no timestamps, so these date them.
struct MapGrowth {
  uint64_t time_ns = 0;
  uint64_t size = 0;
};

// The addresses from `start` up to `end`.
struct AddressRange {
  uint64_t start = UINT64_MAX;
  uint64_t end = 0;
};

// Reads the lines that begin at this offset of a map, and returns the range that they span.
// `growth` is in order of time. Malformed lines are skipped.
AddressRange read_perf_map(std::string_view text, const std::vector<MapGrowth>& growth,
                           JitSymbols& symbols, uint64_t offset = 0);

}  // namespace pmuscope

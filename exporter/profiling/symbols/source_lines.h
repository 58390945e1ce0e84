#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/fd.h"

namespace pmuscope {

struct DebugLine {
  std::string function;  // mangled, if it was inlined. Empty for the one that has the machine code
  std::string file;
  uint32_t number = 0;
};

struct DebugLines {
  // The innermost inlined function first. An address of which nothing is known is left out.
  std::map<uint64_t, std::vector<DebugLine>> by_address;
  std::string problem;  // a phrase like "has damaged debug information"
};

// Reads DWARF in a child process with limits, so call it while the program has one thread.
// `shared` is the file of dwz's shared entries, or empty.
DebugLines read_debug_lines(const Fd& file, const Fd& shared, const std::set<uint64_t>& addresses);

}  // namespace pmuscope

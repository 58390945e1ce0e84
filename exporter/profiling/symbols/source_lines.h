#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/fd.h"

namespace pmuscope {

struct DebugLine {
  std::string function;  // the mangled name of an inlined function; empty for the outermost one
  std::string file;
  uint32_t number = 0;
};

struct DebugLines {
  // The innermost inlined function first. An address of which nothing is known is left out.
  std::map<uint64_t, std::vector<DebugLine>> by_address;
  std::string problem;  // a phrase like "has damaged debug information"
};

// Reads DWARF in a limited child process, so call it only while the program has one thread.
// `shared` is the file of dwz's shared entries, or empty.
DebugLines read_debug_lines(const Fd& file, const Fd& shared, const std::set<uint64_t>& addresses);

}  // namespace pmuscope

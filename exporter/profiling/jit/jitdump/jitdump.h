#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "profiling/jit/jit_listing.h"

// jit-PID.dump: a binary file with a timestamp, a name and the machine code for each function that
// a runtime compiles. The runtime maps the file as code, so that a profiler notices it.
namespace pmuscope {

std::unique_ptr<JitListing> find_jitdump(const std::shared_ptr<CodeFile>& file);

// How far a jitdump has been read.
struct JitDumpCursor {
  uint64_t offset = 0;
  size_t records = 0;
  // The index and offset of each load record, which a later move record refers to.
  std::vector<std::pair<uint64_t, uint64_t>> loads;
};

// Reads up to the first damaged record. Returns a phrase that describes the damage, or nothing.
// After Deferred, call it again with the same symbols and cursor.
std::string read_jitdump(const std::shared_ptr<CodeFile>& dump, JitSymbols& symbols,
                         JitDumpCursor& cursor);

}  // namespace pmuscope

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "profiling/stack/samples.h"

namespace pmuscope::test {

struct RecordedSample {
  StackCopy copy;               // without its spans, which would not survive a copy of this object
  std::vector<uint64_t> words;  // if there are none, it is replayed without a copy
  std::vector<uint8_t> has_page;
  std::vector<uint64_t> walk;     // the pc, and the kernel's walk by frame pointers
  std::vector<uint64_t> callers;  // the true return addresses, innermost first
};

// One process's samples, on any architecture.
struct RecordedRun {
  const Architecture* architecture = nullptr;
  std::vector<Mapping> mappings;  // with the paths and inodes that their files have here
  std::vector<RecordedSample> samples;
};

// Reads a folder of tests/unit/profiling/replay/recordings, whose README has the format. Throws
// Error.
RecordedRun load_recorded_run(const std::string& name);

}  // namespace pmuscope::test

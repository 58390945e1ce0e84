#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/samples.h"

namespace pmuscope {

// Where code comes from: the kernel, one process's JIT compiler, or a file.
struct CodeSource {
  std::string name;  // "kernel", "JIT code", "libc.so.6"
  std::string path;  // of a file
  std::string build_id;
  std::string problem;  // why some of its addresses have no name, and the remedy
};

struct Function {
  std::string name;  // empty for all of a source's addresses that have none
  size_t source = 0;
};

struct Frame {
  size_t function = 0;
  uint64_t address = 0;  // in a file, as objdump shows it; else in memory
};

struct NamedSample {
  uint32_t pid = 0;
  std::string comm;
  uint64_t count = 0;
  uint64_t weight = 0;
  std::vector<Frame> frames;  // innermost first, and never empty
};

// What `pmuscope hot` measured. Its texts are strangers' bytes, not yet made safe.
struct Profile {
  std::string target;
  std::string event;
  bool weight_is_time = false;  // nanoseconds, for the CPU clock
  uint64_t start_unix_ns = 0;
  double seconds = 0;
  SampleLosses losses;

  std::vector<CodeSource> sources;
  std::vector<Function> functions;
  std::vector<NamedSample> samples;
};

}  // namespace pmuscope

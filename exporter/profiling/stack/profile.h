#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "profiling/stack/samples.h"

namespace pmuscope {

// Why something is missing. Problems with one cause share a note.
struct Problem {
  std::string subject;  // a path, or nothing
  std::string cause;    // goes on from the subject, and gives the remedy
};

// Where code comes from: the kernel, one process's JIT compiler, or a file.
struct CodeSource {
  enum class Kind { kUnknown, kKernel, kVdso, kJit, kFile };

  Kind kind = Kind::kUnknown;
  std::string name;  // "kernel", "JIT code", "libc.so.6"
  std::string path;  // of a file
  std::string build_id;
  bool was_read = false;      // its file could be
  bool is_static = false;     // a program with its C library inside
  Problem problem;            // why some of its addresses have no name
  std::string unwind_damage;  // a phrase that follows the path
};

struct Function {
  std::string name;  // empty for all of a source's addresses that have none
  size_t source = 0;
};

struct SourceLine {
  uint32_t function = 0;
  uint32_t file = 0;    // into Profile::files
  uint32_t number = 0;  // 0 if unknown
};

struct Location {
  uint32_t function = 0;        // whose machine code it is
  uint64_t address = 0;         // in a file, as objdump shows it; else in memory
  uint64_t function_start = 0;  // 0 if unknown. Unwind tables give it where there is no name
  // With debug information: the innermost inlined function first, and `function` last.
  std::vector<SourceLine> lines;
};

enum class StackEnd : uint8_t {
  kWhole,
  kNoWayOn,    // code with neither unwind tables nor a frame pointer
  kTooDeep,    // the caller is outside the copy of the stack
  kNotCopied,  // no stack was copied in that function
};

struct NamedSample {
  uint32_t pid = 0;
  std::string comm;
  uint64_t count = 0;
  uint64_t weight = 0;
  std::vector<uint32_t> frames;  // into Profile::locations; innermost first, and never empty
  StackEnd end = StackEnd::kWhole;
  uint64_t tag = 0;  // as in Sample
};

struct ThreadSamples {
  uint32_t pid = 0;
  uint32_t tid = 0;
  std::string name;  // its latest
  uint64_t count = 0;
  uint64_t weight = 0;
  uint64_t named_at_ns = 0;
};

// The machine code of a hot region.
struct Listing {
  struct Instruction {
    uint64_t address = 0;
    std::string text;
    std::string file;  // of its source line, if that is known
    uint32_t line = 0;
    std::string source_text;
  };

  uint32_t function = 0;
  uint64_t first_address = 0;  // of the region's samples
  uint64_t last_address = 0;
  std::vector<Instruction> instructions;
  std::string problem;  // why there are none
};

// What `pmuscope hot` measured. Its texts are strangers' bytes, not yet made safe.
struct Profile {
  std::string target;
  std::string event;
  bool weight_is_time = false;  // nanoseconds, for the CPU clock
  uint64_t start_unix_ns = 0;
  double seconds = 0;
  SampleLosses losses;
  std::vector<Problem> damage;  // files of which a part could not be used

  std::vector<CodeSource> sources;
  std::vector<Function> functions;
  std::vector<std::string> files;  // of source code
  std::vector<Location> locations;
  std::vector<NamedSample> samples;
  std::vector<ThreadSamples> threads;
  std::vector<Listing> listings;
  std::vector<std::map<std::string, std::string>> labels_by_tag;  // for pprof, if there are any
};

}  // namespace pmuscope

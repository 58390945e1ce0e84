#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "profiling/processes/process.h"
#include "profiling/stack/profile.h"

namespace pmuscope {

// Where some code came from.
struct CodeOrigin {
  CodeSource::Kind kind = CodeSource::Kind::kUnknown;
  std::shared_ptr<CodeFile> file;
  std::shared_ptr<Process> process;  // of JIT code
  std::string cause;                 // of unknown code

  auto operator<=>(const CodeOrigin&) const = default;
};

struct CodePlace {
  uint32_t origin = 0;
  uint64_t where = 0;           // an offset in a file, or else an address
  uint64_t function_start = 0;  // by the unwind tables, as objdump shows it
};

struct RecordedStack {
  uint32_t pid = 0;
  StackEnd end = StackEnd::kWhole;
  // Of a copied stack: how many of its frames a sample without a copy would have had.
  uint16_t frames_without_copy = 0;
  std::string comm;
  std::vector<uint32_t> frames;  // into Recording::places; innermost first
  uint64_t tag = 0;

  bool operator==(const RecordedStack&) const = default;

  struct Hash {
    size_t operator()(const RecordedStack& stack) const {
      const std::string_view bytes(reinterpret_cast<const char*>(stack.frames.data()),
                                   stack.frames.size() * sizeof(uint32_t));
      return std::hash<std::string_view>()(bytes) + stack.pid + stack.tag;
    }
  };
};

struct StackCounts {
  uint64_t time_ns = 0;  // of one of them; JIT code has the same names at the others' times
  uint64_t count = 0;
  uint64_t weight = 0;
  double uncopied_weight = 0;  // an estimate of like samples that were not copied
};

// By an origin, and the pid of a process that was sampled in its code.
using FileAccesses = std::map<std::pair<size_t, uint32_t>, std::shared_ptr<const FileAccess>>;

// Samples, summed by their stacks, whose code has been located and not yet named.
struct Recording {
  std::vector<CodeOrigin> origins;
  std::vector<CodePlace> places;
  std::unordered_map<RecordedStack, std::vector<StackCounts>, RecordedStack::Hash> stacks;
  std::map<std::tuple<uint32_t, uint32_t, std::string>, ThreadSamples> threads;
  FileAccesses accesses;
  SampleLosses losses;
};

}  // namespace pmuscope

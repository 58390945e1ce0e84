#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "profiling/stack/samples.h"

// The one form of call stacks, from the unwinder to the store and the output formats. As in pprof,
// a stack is a list of locations, a location lies in a function, and a function has a source.
namespace pmuscope {

// What kind of code a frame is in. The kind decides how the frame is symbolized.
enum class FrameKind : uint8_t {
  kUnknown,  // no known mapping holds the address
  kKernel,
  kVdso,
  kNative,  // an ELF file
  kJit,     // memory that a language runtime has filled
  kGuest,   // anything inside a KVM guest, whose addresses mean nothing on the host
  kScript,  // a function of Python, Java or the like, whether it was interpreted or compiled
  // Not code, but a mark at the root of a stack whose runtime could not be read. The function's
  // name says so in brackets, and the source's name is the remedy.
  kUnreadRuntime,
};
constexpr FrameKind kLastFrameKind = FrameKind::kUnreadRuntime;

// Whose code a function is. A sample is blamed on the innermost of its frames that rank highest.
enum class Ownership : uint8_t {
  kNone,  // never blamed: the kernel, system libraries and runtimes
  kStandardLibrary,
  kPackage,
  kOwn,
};

// Why something is missing from a profile. Problems with the same cause share one note.
struct Problem {
  std::string subject;  // a path, or empty
  std::string cause;    // a phrase that continues from the subject, and gives the remedy
};

// Where code comes from: the kernel, one process's JIT compiler, a script or a file. pprof says
// "mapping".
struct CodeSource {
  FrameKind kind = FrameKind::kUnknown;
  std::string name;  // "kernel", "JIT code", "libc.so.6"
  std::string path;  // empty unless the source is a file
  std::string build_id;
  bool was_read = false;      // the file could be opened and parsed
  bool is_static = false;     // the file is a program with its C library linked in
  Problem problem;            // why some addresses have no symbol
  std::string unwind_damage;  // what is wrong with the unwind tables, as a phrase after the path
  Ownership ownership = Ownership::kNone;  // of a script, as its runtime judges it
};

struct Function {
  std::string name;   // one function with an empty name holds all of a source's unnamed addresses
  size_t source = 0;  // an index into Profile::sources
  // OwnCode's verdict. merge_by_function() records it, because it drops the paths that decide it.
  std::optional<Ownership> ownership;
};

struct SourceLine {
  uint32_t function = 0;
  uint32_t file = 0;    // an index into Profile::files
  uint32_t number = 0;  // 0 if unknown
};

// One code address.
struct Location {
  uint32_t function = 0;  // the function that the machine code belongs to
  // For a file, this is the file offset until the location is symbolized, and then the address that
  // objdump shows. For other code it is the address in memory, or 0 if it was interpreted.
  uint64_t address = 0;
  uint64_t function_start = 0;  // 0 if unknown. Unwind tables give it even without a symbol
  // With debug information: the innermost inlined function first, and `function` last.
  std::vector<SourceLine> lines;
};

// Why a stack has no further callers.
enum class StackEnd : uint8_t {
  kWhole,
  kNoUnwindInfo,   // the last frame's code has neither unwind tables nor a frame pointer
  kTooDeep,        // the next caller lies outside the copy of the stack
  kNotCopied,      // no stack was copied in the last frame's function
  kStalled,        // the process's files did not answer in time, so there are no frames
  kQuarantined,    // the cgroup has crashed a symbolizer of late, so there are no frames
  kOverBudget,     // the symbolizer had no CPU time for the sample, so there are no frames
  kTooManyStacks,  // the store had no room, and has kept only the process's name
};

// The name that outputs show in place of the missing callers. Null for a whole stack.
constexpr const char* end_marker(StackEnd end) {
  if (end == StackEnd::kStalled) return "[file system stalled]";
  if (end == StackEnd::kQuarantined) return "[crashed the reader]";
  if (end == StackEnd::kOverBudget) return "[over budget]";
  if (end == StackEnd::kTooManyStacks) return "[too many stacks]";
  return end == StackEnd::kWhole ? nullptr : "[cut short]";
}

// The continuous profile sums samples only if they are of the same event and the same second.
struct SampleSlot {
  uint32_t event = 0;  // an index into the profiled events
  uint32_t unix_second = 0;

  auto operator<=>(const SampleSlot&) const = default;
};

// A call stack, and the sum of the samples that had it.
struct StackSample {
  uint32_t pid = 0;
  std::string comm;
  uint64_t count = 0;
  uint64_t weight = 0;           // the number of events that the samples stand for
  std::vector<uint32_t> frames;  // indexes into Profile::locations, innermost first
  StackEnd end = StackEnd::kWhole;
  bool is_base = false;  // the stack belongs to the baseline of a comparison
  // If the stack was unwound from a copy: how many of its frames were known without the copy.
  uint16_t frames_without_copy = 0;
  // In a language runtime, the last of those frames serves only to match the stacks that were
  // copied with those that were not. infer_callers() removes it.
  bool has_matching_frame = false;
  // Until the stack is symbolized: the mark that is to be put at its root, if it is to have one.
  std::optional<uint32_t> unread_runtime;
  uint32_t label_set = 0;  // an index into Profile::label_sets, if the profile has any
  SampleSlot slot;

  bool operator==(const StackSample&) const = default;

  // For tables that sum equal stacks. Their keys have a count and a weight of 0.
  struct Hash {
    size_t operator()(const StackSample& stack) const {
      const std::hash<std::string_view> hash;
      const std::string_view bytes(reinterpret_cast<const char*>(stack.frames.data()),
                                   stack.frames.size() * sizeof(uint32_t));
      return hash(bytes) + hash(stack.comm) + stack.pid + stack.slot.unix_second;
    }
  };
};

// A number of samples, and the number of events that they stand for.
struct SampleSum {
  uint64_t count = 0;
  uint64_t weight = 0;

  void add(const auto& samples) {
    count += samples.count;
    weight += samples.weight;
  }

  // What part of this sum's weight the samples have, from 0 to 1.
  double share_of(const auto& samples) const {
    return static_cast<double>(samples.weight) / static_cast<double>(std::max<uint64_t>(weight, 1));
  }
};

struct ThreadSamples {
  uint32_t pid = 0;
  uint32_t tid = 0;
  std::string name;  // the thread's latest name
  uint64_t count = 0;
  uint64_t weight = 0;
  uint64_t named_at_ns = 0;
};

// The disassembly of a hot region, for `hot --annotate`.
struct Listing {
  struct Instruction {
    uint64_t address = 0;
    std::string text;
    std::string file;  // the source file, if it is known
    uint32_t line = 0;
    std::string source_text;
  };

  uint32_t function = 0;
  uint64_t first_address = 0;  // the lowest and the highest sampled address of the region
  uint64_t last_address = 0;
  std::vector<Instruction> instructions;
  std::string problem;  // why there are no instructions
};

// The strings in a profile are untrusted bytes. Each output format must make them printable.
struct Profile {
  std::string target;
  std::string event;
  bool weight_is_time = false;  // weights are nanoseconds of the CPU clock
  uint64_t start_unix_ns = 0;
  double seconds = 0;
  SampleLosses losses;
  std::vector<Problem> damage;  // files that could be used only in part

  std::vector<CodeSource> sources;
  std::vector<Function> functions;
  std::vector<std::string> files;  // paths of source code
  std::vector<Location> locations;
  std::vector<StackSample> samples;
  std::vector<ThreadSamples> threads;
  std::vector<Listing> listings;
  std::vector<std::map<std::string, std::string>> label_sets;  // pprof's labels of the samples

  const CodeSource& source_of(uint32_t function) const {
    return sources.at(functions.at(function).source);
  }

  SampleSum total() const {
    SampleSum sum;
    for (const StackSample& sample : samples) sum.add(sample);
    return sum;
  }
};

}  // namespace pmuscope

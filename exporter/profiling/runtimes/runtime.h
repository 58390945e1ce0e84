#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "profiling/runtimes/remote_memory.h"
#include "profiling/runtimes/script_function.h"
#include "profiling/symbols/code_file.h"
#include "profiling/unwind/unwinder.h"

// A language runtime knows functions that no ELF file has symbols for. Support for one is a folder
// here, which defines a RuntimeSupport, and a line in registry.cpp.
//
// Frames are read in two steps. What changes from one moment to the next is copied at the sample,
// by a walk that the runtime describes. Names are read later, from the process's memory.
namespace pmuscope {

// Whether it is JIT code, or code without unwind tables that the runtime's build has generated.
inline bool is_generated_code(const CodeInfo& code) {
  return code.is_mapped && (!code.file || (code.file->is_runtime && !code.rule));
}

// A frame that the unwinder has found.
struct NativeFrame {
  uint64_t address = 0;  // as in UserStack
  FrameRegisters registers;
  const CodeFile* file = nullptr;
  bool is_generated = false;

  bool is_runtimes() const { return is_generated || (file && file->is_runtime); }
};

struct ScriptFrame {
  SharedFunction function;  // null if it could not be named
  uint32_t line = 0;
  size_t native = 0;        // the index of the native frame that runs it
  bool is_inlined = false;  // into the next frame
  uint64_t address = 0;     // these two are of its machine code, if it has any
  uint64_t code_start = 0;
};

struct ScriptStack {
  std::vector<ScriptFrame> frames;  // innermost first
  bool is_whole = false;
};

// One sample with a copy of its stack, and the means to look into its process.
struct RuntimeSample {
  const Sample& sample;
  const StackCopy& copy;
  RemoteMemory& memory;
  const CodeLookup& code_at;
  bool wants_lines = false;  // the same for all samples
  bool is_unwound_whole =
      false;  // for Runtime::frames(): the native frames reach the thread's start
};

// One runtime in one process. All that it reads is untrusted. Any read may throw Deferred, and the
// same sample then comes again.
class Runtime {
 public:
  virtual ~Runtime() = default;

  // What the sampler is to do at each sample. It must not change.
  virtual const pmu_walk& walk() const = 0;

  // Whether the address is in the range that is reserved for JIT code. The kernel does not count
  // writable memory as code, so `serve` learns late that more of that range has been mapped.
  virtual bool has_code_range_at(uint64_t /*address*/) const { return false; }

  // For a runtime whose compiled code has no frame pointers.
  virtual JitStep jit_step(const RuntimeSample& /*sample*/) { return nullptr; }

  // `native` is not empty. The result has no frames if the thread was running no script.
  virtual ScriptStack frames(const RuntimeSample& sample, std::span<const NativeFrame> native) = 0;
};

// The ELF file of a runtime, where a process has loaded it.
struct LoadedFile {
  std::string name;
  CodeFile::Exports exports;
  uint64_t bias = 0;  // from the addresses in the file to those in memory

  // The address in memory of one of RuntimeSupport::symbols, or 0.
  uint64_t symbol(std::string_view wanted) const {
    const auto found = exports.find(wanted);
    return found == exports.end() ? 0 : found->second + bias;
  }
};

// Thrown for a release or build whose layout is not known.
struct Unsupported {
  std::string release;  // "CPython 3.9"
};

struct RuntimeSupport {
  const char* language;
  const char* supported;  // "CPython 3.10 to 3.14"
  // The names of the runtime's program and library, as a regular expression. The broker lets a
  // process's memory be read only if it runs such a file.
  const char* file_names;
  const char* symbols;     // the exported symbols that `attach` needs, likewise
  const char* key_symbol;  // the one of those which shows that a file holds the runtime

  // Whether JIT code in its process is its own. Otherwise that code keeps its frames.
  bool generates_code = true;
  // Whether the runtime's native frames inside the innermost script frame are worth showing.
  bool shows_inner_frames = false;
  // Whether a process that lists its JIT code in a file is named from that file instead.
  bool yields_to_listing = false;
  // Whether what has been read of a process also holds for its forks, so that they can share it.
  bool serves_forks = false;

  // Throws Unsupported. Throws Unreadable if the runtime has not started yet.
  std::unique_ptr<Runtime> (*attach)(const LoadedFile& file, const RuntimeSample& sample);
};

}  // namespace pmuscope

#pragma once

#include <istream>
#include <optional>

#include "profiling/processes/process_table.h"
#include "profiling/symbolizer/recording.h"
#include "profiling/symbols/demangle.h"
#include "profiling/symbols/kernel_symbols.h"

namespace pmuscope {

// Gives the locations of a recording their functions, for `hot` and `serve` alike. Each kind of
// frame has its own symbols: kallsyms, an ELF file and its debug files, or the process's runtimes.
class Symbolizer {
 public:
  enum class Mode {
    kOneRun,      // reads source lines too, and frees the kernel's symbols once they are used
    kContinuous,  // reads no source lines, and keeps the kernel's symbols for later recordings
  };

  explicit Symbolizer(Mode mode) : mode_(mode) {}

  // Takes the text of /proc/kallsyms. Without it, kernel frames stay unnamed.
  void read_kernel_symbols(std::istream&& kallsyms) {
    kernel_.emplace(kallsyms, mode_ == Mode::kContinuous);
  }

  // Completes the recording's profile, except for the listings and the fields that describe the
  // run. It forks, so call it only while the program has one thread.
  Recording symbolize(Recording recording, ProcessTable& processes);

 private:
  class Pass;

  Mode mode_;
  std::optional<KernelSymbols> kernel_;
  Demangler demangler_;
};

}  // namespace pmuscope

#pragma once

#include <istream>
#include <optional>

#include "profiling/symbolizer/file_namer.h"
#include "profiling/symbols/demangle.h"
#include "profiling/symbols/kernel_symbols.h"

namespace pmuscope {

// Gives the locations of a recording their functions, for `hot` and `serve` alike. Each kind of
// frame has its own symbols: kallsyms, an ELF file and its debug files, or the process's listings.
class Symbolizer {
 public:
  enum class Mode {
    // It names locations in files and reads their source lines, and frees the kernel's symbols once
    // they are used.
    kOneRun,
    // The Recorder has named locations in files, with namer(). The kernel's symbols are kept.
    kContinuous,
  };

  explicit Symbolizer(Mode mode);

  FileNamer& namer() { return namer_; }
  Demangler& demangler() { return demangler_; }
  const Demangler& demangler() const { return demangler_; }

  // Takes the text of /proc/kallsyms. Without it, kernel frames stay unnamed.
  void read_kernel_symbols(std::istream&& kallsyms) {
    kernel_.emplace(kallsyms, mode_ == Mode::kContinuous);
  }

  // Completes the recording's profile, except for the listings and the fields that describe the
  // run. It forks, so call it only while the program has one thread. After Deferred, call it again
  // with the same recording.
  void symbolize(Recording& recording, ProcessFiles& files);

 private:
  class Pass;

  Mode mode_;
  FileNamer namer_;
  std::optional<KernelSymbols> kernel_;
  Demangler demangler_;
};

}  // namespace pmuscope

#pragma once

#include <memory>
#include <string>

#include "base/fd.h"
#include "profiling/symbols/symbol_cache.h"
#include "profiling/symbols/untrusted_file.h"

namespace pmuscope {

// Why a process's file could not be used. Each phrase follows the file's path in a note.
constexpr const char* kPtraceRemedy = "run as root, or add CAP_SYS_PTRACE and CAP_DAC_READ_SEARCH";
constexpr const char* kOverwritten =
    "was overwritten during the run; install new builds under a new name, and rename them";
constexpr const char* kTooManyFiles =
    "could not be held open, past the limit of 8,192 files or `ulimit -n`; sample fewer processes";

// A process's root directory, held open so that it outlives the process and its container.
struct Root {
  Fd directory;
  Fd mount_namespace;  // keeps the mounts below the directory in place
};

// One version of a file that a sampled process has mapped as code.
struct CodeFile {
  std::string path;
  Fd file;
  std::string cause;  // why the file is not open, as a phrase that follows the path
  FileFacts facts;    // from when the file was opened
  bool is_elf = false;
  bool is_vdso = false;
  std::shared_ptr<const Root> root;  // of a process that mapped the file
  std::string unwind_damage;
  SymbolCache symbols;

  bool was_overwritten() const { return is_elf && facts_of(file).differs_from(facts); }
};

}  // namespace pmuscope

#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/fd.h"
#include "profiling/processes/file_access.h"
#include "profiling/stack/samples.h"
#include "profiling/symbols/jit_symbols.h"
#include "profiling/symbols/known_functions.h"
#include "profiling/symbols/untrusted_file.h"

// What is held of sampled processes, so that their code can be named after they, and their
// containers, are gone.
namespace pmuscope {

constexpr const char* kPtraceRemedy = "run as root, or add CAP_SYS_PTRACE and CAP_DAC_READ_SEARCH";
constexpr const char* kOverwritten =
    "was overwritten during the run; install new builds under a new name, and rename them";

constexpr int kMaxJitAncestors = 8;

struct Root {
  Fd directory;
  Fd mount_namespace;  // keeps what is mounted below the directory in place
};

// The files that one process may read, as /proc showed it and never as guessed from its parent.
struct FileAccess {
  std::shared_ptr<const Root> root;
  FileUser user;
};

// One version of a mapped file.
struct CodeFile {
  std::string path;
  Fd file;
  std::string cause;  // why there is no file, as a phrase that follows the path
  FileFacts facts;    // when it was opened
  bool is_elf = false;
  bool is_vdso = false;
  std::shared_ptr<const Root> root;  // of a process that had it
  std::string unwind_damage;
  KnownFunctions functions;

  bool was_overwritten() const { return is_elf && facts_of(file).differs_from(facts); }
};

// One process, up to its next exec.
struct Process {
  ProcessIdentity identity;
  uint32_t uid = 0;
  bool was_denied = false;
  bool has_maps = false;  // /proc has been read for it
  std::shared_ptr<const Root> root;
  std::shared_ptr<const FileAccess> access;  // null unless it was wanted and found
  std::shared_ptr<Process> forked_from;      // whose JIT code it has too

  Fd jit_map;
  std::string jit_map_cause;  // why there is none
  std::vector<MapGrowth> jit_map_growth;
  uint64_t looked_at_ns = 0;
  std::shared_ptr<CodeFile> jit_dump;
  Fd memory;  // to read JIT code from

  std::string jit_map_path() const {
    return "/tmp/perf-" + std::to_string(identity.own_pid) + ".map";
  }
};

}  // namespace pmuscope

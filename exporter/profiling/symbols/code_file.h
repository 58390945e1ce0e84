#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "profiling/symbols/file.h"

namespace pmuscope {

// Why a process's file could not be used. Each phrase follows the file's path in a note.
constexpr const char* kPtraceRemedy = "run as root, or add CAP_SYS_PTRACE and CAP_DAC_READ_SEARCH";
constexpr const char* kOverwritten =
    "was overwritten during the run; install new builds under a new name, and rename them";
constexpr const char* kPastFileLimit =
    "could not be held open, past the limit of 8,192 files or `ulimit -n`; sample fewer processes";
constexpr const char* kIsStalled = "is on a file system that does not answer; check that mount";

constexpr std::string_view kDebugRoot = "/usr/lib/debug";
constexpr uint32_t kJitdumpMagic = 0x4a695444;

// Whether the file at a path is the wanted one.
using FileTest = std::function<bool(const File&)>;
// Tries the path in each relevant root, and returns the first file that passes the test, if any.
using FileFinder = std::function<File(const std::string& path, const FileTest& test)>;

// One version of a file that a sampled process has mapped as code.
struct CodeFile {
  std::string path;
  File file;
  std::string cause;  // why there is no file, as a phrase that follows the path
  bool is_elf = false;
  bool is_vdso = false;
  bool is_runtime = false;  // its name is that of a language runtime
  bool is_system = false;   // it is a system library
  // Finds debug files, first in the root of a process that mapped the file and then in our own.
  FileFinder find = [](const std::string& /*path*/, const FileTest& /*test*/) { return File(); };
  // Without a build id, a debug file is read whole to check it. A larger one is not used.
  uint64_t most_checksummed_bytes = 1 << 30;
  // Downloads a debug file by its build id. Only `hot --debuginfod` sets this.
  std::function<File(const std::string& build_id)> fetch;
  std::string unwind_damage;
  // Of a runtime: the addresses of the symbols that describe it, once they have been read.
  using Exports = std::map<std::string, uint64_t, std::less<>>;
  std::optional<Exports> exports;

  // A file that was a mount point, as runc's own binary is, has the path "/" after an unmount.
  std::string name() const {
    return path == "/" ? "unmounted file" : path.substr(path.rfind('/') + 1);
  }
  bool was_overwritten() const { return is_elf && file->facts_now().differs_from(file->facts()); }
};

}  // namespace pmuscope

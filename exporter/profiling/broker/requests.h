#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>

#include "profiling/symbols/file.h"

// What the symbolizer may ask of the broker. Each request and each reply is one packet: one of
// these structs, and then a path or other bytes. A handle is a number for something that the broker
// holds.
namespace pmuscope {

constexpr size_t kMaxReplyBytes = FileContent::kReadOnceBytes;
// This is the text of some 20,000 mappings of code. A process's further mappings are not known.
constexpr uint64_t kMaxMapsBytes = 2 << 20;

enum class BrokerCall : uint64_t {
  // Looks at `pid`, which the kernel must have sampled. Gives a handle for the process and its root
  // directory, or renews `handle`. The bytes are the lines of code in /proc/PID/maps; if there are
  // more than fit, kRead gives the rest. Unless `offset` is 0, the process must have that start of
  // its stack.
  kDescribe,
  // Each of these gives a handle for a file. `handle` is the process, and `root` is the process in
  // whose root directory the path is resolved, or 0 for the broker's own.
  kOpenMapped,     // the file of a mapping of code, from `offset` for `size` bytes
  kOpenDebugFile,  // an ELF file in /usr/lib/debug, or beside the mapped file that `handle` is
  kOpenPerfMap,    // /tmp/perf-PID.map
  kOpenSource,     // any file that the process's user could read; only for `hot --annotate`
  kOpenMemory,     // /proc/PID/mem; likewise, or if the process runs a language runtime
  // These act on `handle`.
  kRead,
  // The request's bytes are MemoryRanges. For each, the reply has a byte that says whether it could
  // be read, and then its content or zeros.
  kReadMemory,
  kSetWalk,  // the request's bytes are a pmu_walk, for the process whose memory `handle` is
  kFacts,
  kLend,
  kClose,  // has no reply
  // These lend /proc/kallsyms and /proc/modules.
  kLendKernelSymbols,
  kLendModules,
};

struct BrokerRequest {
  uint64_t id = 0;  // replies may come in any order, and carry this
  BrokerCall call = BrokerCall::kClose;
  uint64_t handle = 0;
  uint64_t root = 0;
  uint64_t pid = 0;
  uint64_t offset = 0;
  uint64_t size = 0;
  uint64_t device = 0;
  uint64_t inode = 0;
  uint64_t is_optional = 0;  // the file may never be needed, so half of the descriptors are enough
};

enum class BrokerStatus : uint64_t {
  kDone,
  kRefused,  // the rules above do not allow it
  kMissing,
  kDenied,   // the broker lacks the right to look into the process
  kDeleted,  // the broker lacks the right to open a deleted file
  kTooManyFiles,
  kStalled,  // there has been no reply in time; the broker itself never says this
};

// Tells the root directories of processes apart. Zeros stand for the broker's own.
struct RootIdentity {
  uint64_t mount = 0;  // differs between mount namespaces
  uint64_t device = 0;
  uint64_t inode = 0;

  auto operator<=>(const RootIdentity&) const = default;
};

struct BrokerReply {
  uint64_t id = 0;
  BrokerStatus status = BrokerStatus::kDone;
  uint64_t handle = 0;
  double cpu_seconds = 0;      // that the broker has used in all
  double request_seconds = 0;  // the part of that for this request
  RootIdentity root;           // for a process
  FileFacts facts;             // for a process, only `size` is set, to that of its maps
  uint64_t time_ns = 0;        // when the maps or the memory were read, or the walk was set
  uint32_t is_elf = 0;         // for a file
  uint16_t has_root = 0;       // for a process
  uint16_t has_user = 0;       // for a process: kOpenSource can work
};

}  // namespace pmuscope

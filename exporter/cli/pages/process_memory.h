#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/error.h"
#include "cli/pages/smaps.h"

namespace pmuscope {

// What decides how a process gets its memory, and so which remedy it takes.
enum class Runtime { kUnknown, kGlibc, kOldGlibc, kJemalloc, kJvm, kNode, kGo, kPostgres, kRedis };

struct ProcessMemory {
  uint32_t pid = 0;
  std::string directory;  // in /proc, of a thread that lives
  std::string name;
  Runtime runtime = Runtime::kUnknown;
  bool has_opted_out = false;
  uint64_t page_table_bytes = 0;
  std::vector<MemoryArea> areas;
  std::set<uint64_t> stack_pointers;  // of its threads that are asleep

  struct Tmpfs {
    std::string mount_point;
    std::string huge = "never";
  };
  std::map<uint64_t, Tmpfs> tmpfs;  // by device
};

// It has ended, or is a kernel thread.
class NoMemory : public Error {
 public:
  using Error::Error;
};

// Throws NoMemory, or Error if it may not be read.
ProcessMemory read_process_memory(uint32_t pid);

// Of a cgroup and its descendants. A process outside this pid namespace is 0.
std::set<uint32_t> pids_in_cgroup(const std::string& directory);

}  // namespace pmuscope

#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/fd.h"
#include "cli/pages/reasons.h"

namespace pmuscope {

// Moves a running process's memory to huge pages, whatever the host's modes say.
class Collapse {
 public:
  struct Block {
    uint64_t start = 0;
    uint64_t growth = 0;  // what moving the block would have added when it was found
  };

  // Finds the blocks that are in use and have not opted out. It changes nothing. Throws Error if
  // this kernel or this user cannot collapse.
  Collapse(const HugePageHost& host, const ProcessMemory& process);

  // The approximate size of the memory to move, and the most that the process will grow by.
  uint64_t bytes() const { return bytes_; }
  uint64_t growth() const { return growth_; }

  // Checks each block again just before moving it, and skips any that would make the process grow
  // by more than growth(). `process` is a fresh reading of the same process. `may_grow` is asked
  // before each batch of blocks, and stops the work by returning false. Returns a sentence for each
  // cause of failure.
  std::vector<std::string> run(const HugePageHost& host, const ProcessMemory& process,
                               const std::function<bool(uint64_t)>& may_grow) const;

 private:
  void add_blocks(const ProcessMemory& process, const MemoryArea& area);
  // Returns the bytes that moving the block at `start` would add, or nothing if it is unused.
  std::optional<uint64_t> growth_at(uint64_t start, bool is_shared) const;
  // Moves a block and subtracts its growth from `allowance`. On failure, returns the cause.
  std::string move_block(const HugePageHost& host, const ProcessMemory& process, uint64_t start,
                         uint64_t& allowance) const;
  int advise(uint64_t start, uint64_t size) const;

  uint64_t page_bytes_;
  Fd process_;
  Fd page_map_;
  std::vector<Block> blocks_;
  uint64_t bytes_ = 0;
  uint64_t growth_ = 0;
};

}  // namespace pmuscope

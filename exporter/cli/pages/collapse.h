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
    uint64_t growth = 0;  // as it was when the block was found
  };

  // Finds the blocks that are in use and have not opted out. It changes nothing. Throws Error if
  // this kernel or this user cannot collapse.
  Collapse(const HugePageHost& host, const ProcessMemory& process);

  // About so much is to be moved, and the process grows by at most so much.
  uint64_t bytes() const { return bytes_; }
  uint64_t growth() const { return growth_; }

  // Judges each block again just before it moves it, and leaves those that would take the process
  // past growth(). `process` is a new reading of the same one. `may_grow` is asked before each few
  // blocks, and ends the work by returning false. Returns a sentence for each cause of failure.
  std::vector<std::string> run(const HugePageHost& host, const ProcessMemory& process,
                               const std::function<bool(uint64_t)>& may_grow) const;

 private:
  void add_blocks(const ProcessMemory& process, const MemoryArea& area);
  // What moving the block at `start` would add now. Nothing if none of it is in use.
  std::optional<uint64_t> growth_at(uint64_t start, bool is_shared) const;
  // Takes the block's growth from `allowance`. Returns why it was not moved, or an empty text.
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

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "profiling/runtimes/remote_memory.h"

namespace pmuscope {

// Something that was read from a process, which may free it and use its memory for another. It has
// no check word from the sampler, so it keeps a few words of that memory as witnesses. If they are
// the same before and after a sample, it was there at the sample.
class Watched {
 public:
  // Reads the range, and keeps it as a witness.
  std::string witness(RemoteMemory& memory, uint64_t address, uint64_t size);
  uint64_t witness_word(RemoteMemory& memory, uint64_t address) {
    return ByteReader(witness(memory, address, sizeof(uint64_t))).read<uint64_t>();
  }

  bool needs_check(uint64_t sample_ns) const {
    return !is_gone_ && !ranges_.empty() && checked_ns_ < sample_ns;
  }
  bool is_gone() const { return is_gone_; }
  uint64_t first_seen_ns() const { return first_seen_ns_; }
  size_t witness_bytes() const { return ranges_.capacity() * sizeof(MemoryRange) + bytes_.size(); }

  // Checks those that need it, in one read. The list may have nulls and repetitions. If the process
  // has ended, none counts as gone.
  static void check(std::vector<Watched*> all, uint64_t sample_ns, RemoteMemory& memory);

 private:
  std::vector<MemoryRange> ranges_;  // of the witnesses
  std::string bytes_;
  uint64_t first_seen_ns_ = 0;
  uint64_t checked_ns_ = UINT64_MAX;
  bool is_gone_ = false;
};

}  // namespace pmuscope

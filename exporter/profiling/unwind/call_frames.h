#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "profiling/stack/frame_rule.h"
#include "profiling/symbols/elf_file.h"

namespace pmuscope {

// A file's unwind tables: .eh_frame, or else an uncompressed .debug_frame.
//
// libdw reads these too, but allocates what a table asks for, up to 2 GiB for one instruction, and
// a child process for each look-up would cost more than the sampling.
class CallFrames {
 public:
  // Throws as ElfFile does.
  explicit CallFrames(const ElfFile& elf);
  // Takes the bytes of a section, and the section's address.
  CallFrames(std::string bytes, uint64_t address, bool is_eh_frame);

  // Returns nothing if no entry covers the address. The rule points into this object.
  std::optional<FrameRule> rule_at(uint64_t address) const;

  bool is_damaged() const { return is_damaged_; }  // some of its entries could not be read
  size_t bytes() const { return bytes_.size() + index_.size() * sizeof(IndexEntry); }

 private:
  struct IndexEntry {
    uint64_t start = 0;
    size_t offset = 0;
  };
  struct Entry;

  void build_index();
  std::optional<Entry> entry_at(size_t offset) const;

  std::string bytes_;
  uint64_t address_ = 0;
  bool is_eh_frame_ = true;
  bool is_damaged_ = false;
  std::vector<IndexEntry> index_;  // by start
};

}  // namespace pmuscope

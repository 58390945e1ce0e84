#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "profiling/symbols/elf_file.h"

namespace pmuscope {

// How to get one of the caller's registers. CFA, the canonical frame address, is DWARF's word for
// the caller's stack pointer.
struct RegisterRule {
  enum Kind : uint8_t {
    kSame,
    kLost,
    kAtCfaPlus,
    kCfaPlus,
    kInRegister,
    kAtExpression,
    kExpression
  };

  Kind kind = kSame;
  uint8_t number = 0;
  int64_t value = 0;  // an offset or a register
  std::string_view expression;
};

// How to find the caller of the code at one address.
struct FrameRule {
  uint64_t function_start = 0;
  uint64_t function_end = 0;
  uint64_t cfa_register = 0;
  int64_t cfa_offset = 0;
  std::string_view cfa_expression;  // if there is one, it holds
  uint64_t return_register = 0;
  bool is_signal_frame = false;         // its caller was interrupted, and did not call it
  bool is_outermost = false;            // the thread began here
  std::vector<RegisterRule> registers;  // those that are not kSame
};

// A file's unwind tables: .eh_frame, or else an uncompressed .debug_frame.
//
// libdw reads these too, but allocates what a table asks for, up to 2 GiB for one instruction, and
// a child process for each look-up would cost more than the sampling.
class CallFrames {
 public:
  // Throws as ElfFile does.
  explicit CallFrames(const ElfFile& elf);
  // `address` is the section's.
  CallFrames(std::string bytes, uint64_t address, bool is_eh_frame);

  // Nothing if no entry covers the address. It points into this object.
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

#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "profiling/stack/frame_rule.h"
#include "profiling/symbols/elf_file.h"
#include "profiling/symbols/symbol_lookup.h"

namespace pmuscope {

// The table of functions that Go 1.18 and later put in every program, stripped or not.
class GoTable {
 public:
  // Empty if the file has none. Throws as ElfFile does.
  explicit GoTable(const ElfFile& elf);

  bool empty() const { return functions_ == 0; }
  size_t bytes() const { return bytes_.size(); }

  void symbolize(SymbolLookup& names) const;
  std::optional<FrameRule> rule_at(uint64_t address) const;

 private:
  struct Entry;

  uint64_t start_of(uint64_t index) const;
  std::optional<Entry> entry_at(uint64_t address) const;
  std::optional<int64_t> frame_bytes(const Entry& entry, uint64_t address) const;

  const Architecture* architecture_;  // not null unless the table is empty
  std::string bytes_;
  bool has_start_lines_ = false;  // from Go 1.20 on
  uint8_t instruction_bytes_ = 1;
  uint64_t functions_ = 0;
  uint64_t text_address_ = 0;
  uint64_t names_offset_ = 0;
  uint64_t values_offset_ = 0;
  uint64_t functions_offset_ = 0;
};

}  // namespace pmuscope

#pragma once

#include <set>
#include <string>
#include <vector>

#include "profiling/stack/profile.h"
#include "profiling/symbols/debug_files.h"
#include "profiling/symbols/elf_file.h"
#include "profiling/symbols/source_lines.h"
#include "profiling/symbols/symbol_lookup.h"

namespace pmuscope {

// Symbolizes the addresses of one ELF file, from the file itself and from its debug files.
class ElfSymbolizer {
 public:
  // `elf` must outlive this object.
  ElfSymbolizer(const ElfFile& elf, std::string path, FileFinder find);

  // Returns why some addresses may be left without a name.
  Problem symbolize(SymbolLookup& names);

  std::map<uint64_t, std::vector<DebugLine>> lines_at(const std::set<uint64_t>& addresses);

  // Why lines could not be read, as a phrase that follows the path. Empty if they could.
  const std::string& line_damage() const { return line_damage_; }

 private:
  const Fd& debug_file();

  const ElfFile& elf_;
  std::string path_;
  FileFinder find_;
  std::optional<Fd> debug_file_;
  std::string line_damage_;
};

}  // namespace pmuscope

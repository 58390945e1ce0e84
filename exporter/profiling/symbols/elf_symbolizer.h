#pragma once

#include <set>
#include <string>

#include "profiling/symbols/debug_files.h"
#include "profiling/symbols/elf_file.h"
#include "profiling/symbols/source_lines.h"
#include "profiling/symbols/symbol_lookup.h"

namespace pmuscope {

// Symbolizes the addresses of one ELF file, from the file itself and from its debug files.
class ElfSymbolizer {
 public:
  // `elf` must outlive this object.
  ElfSymbolizer(const ElfFile& elf, std::string path, FileFinder find)
      : elf_(elf), path_(std::move(path)), find_(std::move(find)) {}

  // Returns why some addresses may be left without a name, as a phrase that follows the path.
  std::string symbolize(SymbolLookup& names);

  DebugLines lines_at(const std::set<uint64_t>& addresses);

 private:
  const Fd& debug_file();

  const ElfFile& elf_;
  std::string path_;
  FileFinder find_;
  std::optional<Fd> debug_file_;
};

}  // namespace pmuscope

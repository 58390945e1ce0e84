#pragma once

#include <set>
#include <string>
#include <vector>

#include "profiling/stack/profile.h"
#include "profiling/symbols/address_names.h"
#include "profiling/symbols/debug_files.h"
#include "profiling/symbols/elf_file.h"
#include "profiling/symbols/source_lines.h"

namespace pmuscope {

// Names the code of one ELF file from all that it and its debug files hold.
class FileNames {
 public:
  // `elf` must outlive this object.
  FileNames(const ElfFile& elf, std::string path, FileFinder find);

  // Returns why some addresses may be left without a name.
  Problem name_addresses(AddressNames& names);

  std::map<uint64_t, std::vector<DebugLine>> lines_at(const std::set<uint64_t>& addresses);

  // What kept lines from being read, as a phrase that follows the path. Empty if nothing did.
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

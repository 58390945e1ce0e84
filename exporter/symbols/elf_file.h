#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/fd.h"
#include "symbols/address_names.h"

struct Elf;

namespace pmuscope {

// An ELF file that may be damaged or hostile. It is read, not mapped, as its owner may truncate it.
class ElfFile {
 public:
  static bool has_magic(const Fd& file);

  // The file must outlive this object. Throws Error, with a phrase like "is not an ELF file".
  explicit ElfFile(const Fd& file);

  // The address that objdump shows for an offset in the file.
  uint64_t address_at(uint64_t file_offset) const;

  // In hex; empty if there is none.
  std::string build_id() const;

  // From .symtab, or else .dynsym. Returns whether there was a .symtab. Throws as above.
  bool name_addresses(AddressNames& names) const;

 private:
  struct Segment {
    uint64_t file_offset, size, address;
  };

  std::unique_ptr<Elf, int (*)(Elf*)> elf_;
  std::vector<Segment> segments_;  // the executable ones
};

}  // namespace pmuscope

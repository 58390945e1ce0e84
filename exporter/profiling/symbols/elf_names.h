#pragma once

#include "profiling/symbols/address_names.h"
#include "profiling/symbols/elf_file.h"

// Names from what an ELF file itself holds. Each of these throws as ElfFile does.
namespace pmuscope {

// From .symtab, or else .dynsym. Returns whether there was a .symtab.
bool name_from_symbols(const ElfFile& elf, AddressNames& names);

// The stubs through which it calls other files, as NAME@plt.
void name_plt_stubs(const ElfFile& elf, AddressNames& names);

// The kernel's vDSO, of which only the entry points have symbols.
void name_vdso(const ElfFile& elf, AddressNames& names);

bool is_plt(const ElfSection& section);

}  // namespace pmuscope

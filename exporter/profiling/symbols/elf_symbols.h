#pragma once

#include "profiling/stack/frame_rule.h"
#include "profiling/symbols/elf_file.h"
#include "profiling/symbols/symbol_lookup.h"

// The symbols inside an ELF file. Each of these functions throws as ElfFile does.
namespace pmuscope {

// Reads .symtab, or else .dynsym. Returns whether there was a .symtab.
bool name_from_symbols(const ElfFile& elf, SymbolLookup& names);

// Names the stubs through which the file calls other files, as NAME@plt.
void name_plt_stubs(const ElfFile& elf, SymbolLookup& names);

// Names code in the kernel's vDSO, of which only the entry points have symbols. On x86 an entry
// point may just jump to its body, whose bounds then come from the unwind tables.
using FrameRuleLookup = std::function<std::optional<FrameRule>(uint64_t address)>;
void name_vdso(const ElfFile& elf, const FrameRuleLookup& rule_at, SymbolLookup& names);

bool is_plt(const ElfSection& section);

}  // namespace pmuscope

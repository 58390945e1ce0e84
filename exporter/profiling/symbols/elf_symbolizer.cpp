#include "profiling/symbols/elf_symbolizer.h"

#include "base/error.h"
#include "profiling/symbols/elf_symbols.h"
#include "profiling/symbols/go_table.h"

namespace pmuscope {
namespace {

bool has_dwarf(const ElfFile& elf) {
  return elf.section(".debug_info") || elf.section(".zdebug_info");
}

}  // namespace

const Fd& ElfSymbolizer::debug_file() {
  if (!debug_file_) debug_file_ = find_debug_file(elf_, path_, find_);
  return *debug_file_;
}

std::string ElfSymbolizer::symbolize(SymbolLookup& names) {
  std::string damage;
  // Each source of symbols is tried in turn, so a damaged one loses only its own names.
  const auto attempt = [&](const char* whose, const auto& step) {
    try {
      if (!names.is_complete()) step();
    } catch (const Error& error) {
      if (damage.empty()) damage = std::string(whose) + error.what();
    }
  };
  bool has_all = false;
  attempt("", [&] { name_plt_stubs(elf_, names); });
  attempt("", [&] { has_all = name_from_symbols(elf_, names); });
  attempt("has a debug file that ", [&] {
    if (!has_all && debug_file()) has_all = name_from_symbols(ElfFile(debug_file()), names);
  });
  attempt("", [&] {
    const Fd packed = has_all ? Fd() : unpack_mini_debug_file(elf_);
    if (packed) has_all = name_from_symbols(ElfFile(packed), names);
  });
  attempt("", [&] { GoTable(elf_).symbolize(names); });
  if (!damage.empty()) return damage;
  return has_all ? "has no symbol at their addresses"
                 : "is stripped; install its debug symbols in /usr/lib/debug";
}

DebugLines ElfSymbolizer::lines_at(const std::set<uint64_t>& addresses) {
  try {
    const Fd& file = has_dwarf(elf_) ? elf_.file() : debug_file();
    if (!file) return {};
    const ElfFile debug(file);
    if (!has_dwarf(debug)) return {};
    return read_debug_lines(file, find_shared_debug_file(debug, find_), addresses);
  } catch (const Error& error) {
    return {.problem = std::string("has a debug file that ") + error.what()};
  }
}

}  // namespace pmuscope

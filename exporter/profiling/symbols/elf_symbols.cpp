#include "profiling/symbols/elf_symbols.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "profiling/symbols/byte_reader.h"

namespace pmuscope {
namespace {

// The file is untrusted. These limits bound the memory and the time that it can cost.
constexpr size_t kMaxCandidates = 1 << 20;
constexpr uint64_t kMaxPltMebibytes = 16;
constexpr uint64_t kMaxRelocationMebibytes = 64;
constexpr size_t kMaxRelocationSections = 4;
constexpr std::string_view kEndbr64 = "\xf3\x0f\x1e\xfa";

bool is_code_symbol(const ElfSymbol& symbol) {
  // The assembler's internal labels begin with these prefixes.
  return (symbol.type == STT_FUNC || symbol.type == STT_GNU_IFUNC || symbol.type == STT_NOTYPE) &&
         symbol.section != SHN_UNDEF && !symbol.name.empty() && !symbol.name.starts_with('$') &&
         !symbol.name.starts_with(".L");
}

// Sorts the innermost symbol first and, among aliases, the one that a programmer would call.
auto rank_of(const ElfSymbol& symbol) {
  return std::tuple(symbol.size, symbol.name.substr(0, 4).find_first_not_of('_'),
                    symbol.binding == STB_LOCAL, symbol.name.size());
}

// Assembly code often has labels without a size. Each reaches to the next symbol.
void name_from_labels(const ElfFile& elf, const std::map<uint64_t, ElfSymbol>& last_before,
                      SymbolLookup& names) {
  uint64_t next = UINT64_MAX;
  for (auto entry = last_before.rbegin(); entry != last_before.rend(); ++entry) {
    const ElfSymbol& label = entry->second;
    if (label.size == 0 && label.section < elf.sections().size()) {
      const ElfSection& section = elf.sections()[label.section];
      const uint64_t end = std::min(next, section.address + section.size);
      if (section.flags & SHF_EXECINSTR) names.claim(label.address, end, label.name);
    }
    next = label.address;
  }
}

// The slot of the global offset table through which a stub that begins with `code` jumps.
std::optional<uint64_t> slot_of_stub(uint16_t machine, std::string_view code, uint64_t address) {
  ByteReader reader(code);
  if (machine == EM_X86_64) {
    if (code.starts_with(kEndbr64)) reader.take(kEndbr64.size());
    if (code.substr(reader.position()).starts_with('\xf2')) reader.take(1);  // bnd
    if (reader.take(2) != "\xff\x25") return std::nullopt;                   // jmp *DISTANCE(%rip)
    const auto distance = reader.read<int32_t>();
    return address + reader.position() + distance;
  }
  const auto first = reader.read<uint32_t>();
  const auto second = reader.read<uint32_t>();
  if (machine == EM_AARCH64) {  // adrp x16; ldr x17, [x16, OFFSET]
    if ((first & 0x9f00001f) != 0x90000010 || (second & 0xffc003ff) != 0xf9400211) return {};
    const auto pages = static_cast<int32_t>((first >> 5 << 2 | (first >> 29 & 3)) << 11) >> 11;
    return (address & ~uint64_t{0xfff}) + int64_t{pages} * 4096 + (second >> 10 & 0xfff) * 8;
  }
  // auipc t3; ld t3, OFFSET(t3)
  if ((first & 0xfff) != 0xe17 || (second & 0xfffff) != 0xe3e03) return std::nullopt;
  return address + static_cast<int32_t>(first & ~0xfffU) + (static_cast<int32_t>(second) >> 20);
}

struct PltStub {
  uint64_t start = 0;
  uint64_t end = 0;
};

// The stubs with unnamed addresses, by their slots.
std::map<uint64_t, PltStub> wanted_stubs(const ElfFile& elf, const SymbolLookup& names) {
  const uint16_t machine = elf.architecture()->elf_machine;
  const uint64_t step = machine == EM_X86_64 ? 8 : 4;
  constexpr uint64_t kStubBytes = 16;
  std::map<uint64_t, PltStub> stubs;
  for (const char* name : {".plt", ".plt.sec", ".plt.got", ".iplt"}) {
    const ElfSection* section = elf.section(name);
    if (!section || !names.wants(section->address, section->address + section->size)) continue;
    const std::string code = elf.read(*section, kMaxPltMebibytes);
    uint64_t next = section->address + code.size();
    for (uint64_t offset = code.size() / step * step; offset > 0;) {
      offset -= step;
      const uint64_t start = section->address + offset;
      const auto slot = slot_of_stub(machine, std::string_view(code).substr(offset), start);
      if (!slot) continue;
      const PltStub stub{start, std::min(std::exchange(next, start), start + kStubBytes)};
      if (names.wants(stub.start, stub.end)) stubs[*slot] = stub;
    }
  }
  return stubs;
}

// The target of an x86 function that consists of one jump.
std::optional<uint64_t> target_of_jump(std::string_view code, uint64_t address) {
  ByteReader reader(code, code.starts_with(kEndbr64) ? kEndbr64.size() : 0);
  const auto opcode = reader.read<uint8_t>();
  if (opcode != 0xe9 && opcode != 0xeb) return std::nullopt;
  const int64_t distance = opcode == 0xe9 ? reader.read<int32_t>() : int32_t{reader.read<int8_t>()};
  return address + reader.position() + distance;
}

}  // namespace

bool is_plt(const ElfSection& section) {
  return section.name.starts_with(".plt") || section.name == ".iplt";
}

bool name_from_symbols(const ElfFile& elf, SymbolLookup& names) {
  const ElfSection* all = elf.section_of_type(SHT_SYMTAB);
  const ElfSection* table = all ? all : elf.section_of_type(SHT_DYNSYM);
  if (!table) return false;
  std::vector<ElfSymbol> candidates;
  std::map<uint64_t, ElfSymbol> last_before;  // the last symbol before each unnamed address
  elf.each_symbol(*table, [&](const ElfSymbol& symbol) {
    const std::optional<uint64_t> address = names.first_unnamed_from(symbol.address);
    if (!address || !is_code_symbol(symbol)) return;
    if (*address - symbol.address < symbol.size && candidates.size() < kMaxCandidates) {
      candidates.push_back(symbol);
    }
    ElfSymbol& kept = last_before[*address];
    if (std::tie(symbol.address, symbol.size) > std::tie(kept.address, kept.size)) kept = symbol;
  });
  std::ranges::stable_sort(candidates, {}, rank_of);
  for (const ElfSymbol& each : candidates) {
    names.claim(each.address, each.address + each.size, each.name);
  }
  // In .dynsym, functions that are not listed may lie between a label and the next symbol.
  if (all) name_from_labels(elf, last_before, names);
  return all != nullptr;
}

void name_plt_stubs(const ElfFile& elf, SymbolLookup& names) {
  if (!elf.architecture()) return;
  const std::map<uint64_t, PltStub> stubs = wanted_stubs(elf, names);
  const ElfSection* table = elf.section_of_type(SHT_DYNSYM);
  if (!table) table = elf.section_of_type(SHT_SYMTAB);
  if (stubs.empty() || !table) return;

  // A slot is filled with a symbol's address, or with what the file's own resolver returns.
  std::multimap<uint64_t, PltStub> by_symbol;
  std::multimap<uint64_t, PltStub> by_resolver;
  size_t tried = 0;
  for (const ElfSection& section : elf.sections()) {
    if (section.type != SHT_RELA || !(section.flags & SHF_ALLOC)) continue;
    if (++tried > kMaxRelocationSections) break;
    const std::string bytes = elf.read(section, kMaxRelocationMebibytes);
    for (ByteReader reader(bytes); !reader.at_end();) {
      const auto relocation = reader.read<Elf64_Rela>();
      const auto stub = stubs.find(relocation.r_offset);
      const uint64_t symbol = ELF64_R_SYM(relocation.r_info);
      if (stub == stubs.end() || by_symbol.size() + by_resolver.size() >= kMaxCandidates) continue;
      if (symbol != 0) by_symbol.emplace(symbol, stub->second);
      if (symbol == 0) by_resolver.emplace(relocation.r_addend, stub->second);
    }
  }
  uint64_t index = 0;
  elf.each_symbol(*table, [&](const ElfSymbol& symbol) {
    const auto claim = [&](std::multimap<uint64_t, PltStub>& waiting, uint64_t key) {
      while (const auto stub = waiting.extract(key)) {
        names.claim(stub.mapped().start, stub.mapped().end, std::string(symbol.name) + "@plt");
      }
    };
    if (!symbol.name.empty()) claim(by_symbol, index);
    if (symbol.type == STT_GNU_IFUNC) claim(by_resolver, symbol.address);
    ++index;
  });
}

void name_vdso(const ElfFile& elf, const FrameRuleLookup& rule_at, SymbolLookup& names) {
  const ElfSection* table = elf.section_of_type(SHT_DYNSYM);
  if (!table) return;
  elf.each_symbol(*table, [&](const ElfSymbol& symbol) {
    // The weak symbols are aliases with the C library's names.
    if (!is_code_symbol(symbol) || symbol.binding != STB_GLOBAL) return;
    names.claim(symbol.address, symbol.address + symbol.size, symbol.name);
    if (elf.architecture() != &kX86) return;
    const auto target = target_of_jump(elf.code_at(symbol.address, symbol.size), symbol.address);
    const std::optional<FrameRule> body = target ? rule_at(*target) : std::nullopt;
    if (body) names.claim(body->function_start, body->function_end, symbol.name);
  });
}

}  // namespace pmuscope

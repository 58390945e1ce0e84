#include "symbols/elf_file.h"

#include <fmt/core.h>
#include <gelf.h>

#include <algorithm>
#include <cstring>
#include <tuple>

#include "base/error.h"
#include "symbols/untrusted_file.h"

namespace pmuscope {
namespace {

constexpr uint64_t kMaxTableBytes = 256 << 20;
constexpr uint64_t kMaxNoteBytes = 4096;
constexpr size_t kMaxNoteSections = 32;
constexpr size_t kMaxCodeSegments = 64;
constexpr size_t kMaxBuildIdBytes = 64;
constexpr size_t kMaxCandidates = 1 << 20;

// With these counts the real ones are in the first section header, and libelf allocates for as
// many as that states.
template <typename Header>
bool has_unbounded_counts(const std::string& start) {
  Header header{};
  std::memcpy(&header, start.data(), std::min(sizeof(header), start.size()));
  return (header.e_shnum == 0 && header.e_shoff != 0) || header.e_phnum == PN_XNUM;
}

GElf_Shdr header_of(Elf_Scn* section) {
  GElf_Shdr header{};
  return section && gelf_getshdr(section, &header) ? header : GElf_Shdr{};
}

std::vector<Elf_Scn*> sections_of_type(Elf* elf, uint32_t type, size_t most) {
  std::vector<Elf_Scn*> sections;
  for (Elf_Scn* section = elf_nextscn(elf, nullptr); section && sections.size() < most;
       section = elf_nextscn(elf, section)) {
    if (header_of(section).sh_type == type) sections.push_back(section);
  }
  return sections;
}

Elf_Data* read_table(Elf_Scn* section) {
  if (header_of(section).sh_size > kMaxTableBytes) {
    throw Error(fmt::format("has a symbol table above the limit of {} MiB", kMaxTableBytes >> 20));
  }
  Elf_Data* data = section ? elf_getdata(section, nullptr) : nullptr;
  if (!data || !data->d_buf) throw Error("has a damaged symbol table");
  return data;
}

struct ElfSymbol {
  uint64_t start = 0;
  uint64_t end = 0;
  std::string_view name;
  bool is_local = false;

  // The innermost symbol first, and among aliases the one that a programmer would call.
  auto rank() const {
    return std::tuple(end - start, name.substr(0, 4).find_first_not_of('_'), is_local, name.size());
  }
};

}  // namespace

bool ElfFile::has_magic(const Fd& file) { return read_start(file, SELFMAG) == ELFMAG; }

ElfFile::ElfFile(const Fd& file) : elf_(nullptr, elf_end) {
  const std::string start = read_start(file, sizeof(Elf64_Ehdr));
  if (start.size() < sizeof(Elf32_Ehdr) || !has_magic(file)) throw Error("is not an ELF file");
  if (start[EI_CLASS] == ELFCLASS32 ? has_unbounded_counts<Elf32_Ehdr>(start)
                                    : has_unbounded_counts<Elf64_Ehdr>(start)) {
    throw Error("has more than the limit of 65,534 sections or segments");
  }
  elf_version(EV_CURRENT);
  elf_.reset(elf_begin(file.get(), ELF_C_READ, nullptr));
  size_t count = 0;
  if (!elf_ || elf_getphdrnum(elf_.get(), &count) != 0) throw Error("is a damaged ELF file");
  for (size_t i = 0; i < count && segments_.size() < kMaxCodeSegments; ++i) {
    GElf_Phdr segment{};
    if (!gelf_getphdr(elf_.get(), static_cast<int>(i), &segment)) break;
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_X) == 0) continue;
    segments_.push_back({segment.p_offset, segment.p_filesz, segment.p_vaddr});
  }
}

uint64_t ElfFile::address_at(uint64_t file_offset) const {
  for (const Segment& segment : segments_) {
    const uint64_t into = file_offset - segment.file_offset;
    if (into < segment.size) return segment.address + into;
  }
  return file_offset;
}

std::string ElfFile::build_id() const {
  for (Elf_Scn* section : sections_of_type(elf_.get(), SHT_NOTE, kMaxNoteSections)) {
    Elf_Data* data =
        header_of(section).sh_size <= kMaxNoteBytes ? elf_getdata(section, nullptr) : nullptr;
    GElf_Nhdr note{};
    size_t name = 0;
    size_t content = 0;
    for (size_t next = 0; data && (next = gelf_getnote(data, next, &note, &name, &content)) > 0;) {
      const auto* bytes = static_cast<const unsigned char*>(data->d_buf);
      if (note.n_type != NT_GNU_BUILD_ID || note.n_descsz > kMaxBuildIdBytes ||
          note.n_namesz != sizeof(ELF_NOTE_GNU) ||
          std::memcmp(bytes + name, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU)) != 0) {
        continue;
      }
      std::string hex;
      for (size_t i = 0; i < note.n_descsz; ++i) hex += fmt::format("{:02x}", bytes[content + i]);
      return hex;
    }
  }
  return {};
}

bool ElfFile::name_addresses(AddressNames& names) const {
  std::vector<Elf_Scn*> tables = sections_of_type(elf_.get(), SHT_SYMTAB, 1);
  const bool has_symtab = !tables.empty();
  if (!has_symtab) tables = sections_of_type(elf_.get(), SHT_DYNSYM, 1);
  if (tables.empty()) return false;
  Elf_Data* symbols = read_table(tables[0]);
  const Elf_Data* strings = read_table(elf_getscn(elf_.get(), header_of(tables[0]).sh_link));
  const std::string_view text(static_cast<const char*>(strings->d_buf), strings->d_size);

  constexpr size_t kSearchedBytes = 1024;
  std::vector<ElfSymbol> candidates;
  GElf_Sym symbol{};
  for (int i = 0; candidates.size() < kMaxCandidates && gelf_getsym(symbols, i, &symbol); ++i) {
    const int type = GELF_ST_TYPE(symbol.st_info);
    const uint64_t end = symbol.st_value + symbol.st_size;
    if ((type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE) ||
        symbol.st_shndx == SHN_UNDEF || symbol.st_name >= text.size() ||
        !names.wants(symbol.st_value, end)) {
      continue;
    }
    const std::string_view rest = text.substr(symbol.st_name, kSearchedBytes);
    // A version follows the name in .symtab: malloc@@GLIBC_2.2.5.
    candidates.push_back({symbol.st_value, end,
                          rest.substr(0, rest.find_first_of(std::string_view("\0@", 2))),
                          GELF_ST_BIND(symbol.st_info) == STB_LOCAL});
  }
  std::stable_sort(candidates.begin(), candidates.end(),
                   [](const auto& a, const auto& b) { return a.rank() < b.rank(); });
  for (const ElfSymbol& each : candidates) names.claim(each.start, each.end, each.name);
  return has_symtab;
}

}  // namespace pmuscope

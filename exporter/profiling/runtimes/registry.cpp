#include "profiling/runtimes/registry.h"

#include <array>

#include "base/error.h"
#include "base/pattern.h"
#include "profiling/runtimes/cpython/cpython.h"
#include "profiling/runtimes/hotspot/hotspot.h"
#include "profiling/runtimes/php/php.h"
#include "profiling/runtimes/ruby/ruby.h"
#include "profiling/runtimes/v8/v8.h"
#include "profiling/stack/mappings.h"
#include "profiling/symbols/elf_file.h"

namespace pmuscope {
namespace {

constexpr std::array kRuntimeKinds = {&kCPython, &kHotSpot, &kV8, &kPhp, &kRuby};

// Node has the most: 50,000 symbols, with 4 MiB of names.
constexpr uint64_t kMaxExportBytes = 16 << 20;
constexpr size_t kMaxKeptExports = 4096;

CodeFile::Exports read_exports(const RuntimeSupport& kind, const ElfFile& elf) {
  CodeFile::Exports exports;
  const ElfSection* table = elf.section_of_type(SHT_DYNSYM);
  if (!table || !elf.is_native() || table->link >= elf.sections().size() ||
      std::max(table->size, elf.sections()[table->link].size) > kMaxExportBytes) {
    return exports;
  }
  const Pattern wanted(kind.symbols);
  elf.each_symbol(*table, [&](const ElfSymbol& symbol) {
    if (symbol.section != SHN_UNDEF && exports.size() < kMaxKeptExports &&
        wanted.matches_all_of(symbol.name)) {
      exports.emplace(symbol.name, symbol.address);
    }
  });
  return exports;
}

}  // namespace

const RuntimeSupport* kind_of_runtime_in(std::string_view path) {
  static const std::vector<Pattern> patterns = [] {
    std::vector<Pattern> all;
    all.reserve(kRuntimeKinds.size());
    for (const RuntimeSupport* kind : kRuntimeKinds) all.emplace_back(kind->file_names);
    return all;
  }();
  if (path.ends_with(kDeletedMark)) path.remove_suffix(kDeletedMark.size());
  const std::string_view name = path.substr(path.rfind('/') + 1);
  for (size_t i = 0; i < patterns.size(); ++i) {
    if (patterns[i].matches_all_of(name)) return kRuntimeKinds[i];
  }
  return nullptr;
}

std::optional<LoadedFile> load_runtime_file(const RuntimeSupport& kind, CodeFile& file,
                                            const Mapping& mapping) {
  if (!file.file || !file.is_elf) return std::nullopt;
  try {
    const ElfFile elf(file.file);
    if (!file.exports) file.exports = read_exports(kind, elf);
    if (!file.exports->contains(kind.key_symbol)) return std::nullopt;
    // The first and the last page of a mapping may hold other segments.
    const uint64_t middle = (mapping.end - mapping.start) / 2;
    return LoadedFile{
        file.name(), *file.exports,
        mapping.start + middle - elf.layout().address_at(mapping.file_offset + middle)};
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace pmuscope

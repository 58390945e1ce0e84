#include "profiling/unwind/unwind_tables.h"

#include <elf.h>

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "profiling/symbols/elf_symbols.h"
#include "profiling/symbols/go_table.h"
#include "profiling/unwind/call_frames.h"

namespace pmuscope {
namespace {

constexpr size_t kMaxKeptRules = 1 << 15;   // bounds the cache of rules for one file
constexpr size_t kMaxPltSections = 8;       // a real file has a few, and each is searched in turn
constexpr uint64_t kSignalReturnBytes = 8;  // two instructions

}  // namespace

struct UnwindTables::Tables {
  const Architecture* architecture = nullptr;  // not null if there are stubs
  CodeLayout layout;
  std::optional<CallFrames> frames;
  std::optional<GoTable> go;
  std::vector<ElfSection> stubs;
  std::optional<uint64_t> signal_return;
  std::unordered_map<uint64_t, std::optional<FrameRule>> rules;  // by offset in the file
  size_t rule_bytes = 0;
  uint64_t last_use = 0;

  size_t bytes() const {
    return sizeof(*this) + (frames ? frames->bytes() : 0) + (go ? go->bytes() : 0) + rule_bytes;
  }

  void load(CodeFile& file) {
    const ElfFile elf(file.file);
    architecture = elf.architecture();
    layout = elf.layout();
    // Like stubs, these sections have no tables. Their first instruction often takes a page fault.
    for (const char* name : {".init", ".fini"}) {
      const ElfSection* section = architecture ? elf.section(name) : nullptr;
      if (section) stubs.push_back({.address = section->address, .size = 1});
    }
    for (const ElfSection& section : elf.sections()) {
      if (architecture && is_plt(section) && stubs.size() < kMaxPltSections)
        stubs.push_back(section);
    }
    if (const ElfSection* symbols = file.is_vdso ? elf.section_of_type(SHT_DYNSYM) : nullptr) {
      elf.each_symbol(*symbols, [&](const ElfSymbol& symbol) {
        if (symbol.name.ends_with("_rt_sigreturn")) signal_return = symbol.address;
      });
    }
    try {
      if (frames.emplace(elf).is_damaged()) file.unwind_damage = "has damaged unwind tables";
      go.emplace(elf);
    } catch (const Error& error) {
      file.unwind_damage = error.what();
    }
  }

  std::optional<FrameRule> find_rule(uint64_t address) const {
    if (auto rule = go ? go->rule_at(address) : std::nullopt) return rule;
    if (auto rule = frames ? frames->rule_at(address) : std::nullopt) return rule;
    const auto has_it = [&](const ElfSection& each) { return address - each.address < each.size; };
    if (std::ranges::none_of(stubs, has_it)) return std::nullopt;
    return rule_of_frame_size(*architecture, 0);  // a stub makes no frame
  }
};

UnwindTables::UnwindTables(size_t most_bytes) : most_bytes_(most_bytes) {}
UnwindTables::~UnwindTables() = default;

UnwindTables::Tables& UnwindTables::tables_of(const std::shared_ptr<CodeFile>& file) {
  std::unique_ptr<Tables>& tables = tables_[file];
  if (!tables) {
    tables = std::make_unique<Tables>();
    try {
      if (file->is_elf && !file->was_overwritten()) tables->load(*file);
    } catch (const Error&) {
      // The symbolizer meets the same error in this file, and reports it.
    }
    bytes_ += tables->bytes();
  }
  tables->last_use = ++uses_;
  return *tables;
}

void UnwindTables::make_room(const Tables& in_use) {
  while (bytes_ > most_bytes_ + in_use.bytes()) {
    const auto oldest = std::ranges::min_element(
        tables_, {}, [](const auto& entry) { return entry.second->last_use; });
    bytes_ -= oldest->second->bytes();
    tables_.erase(oldest);
  }
}

void UnwindTables::forget_unused() {
  std::erase_if(tables_, [this](const auto& entry) {
    const bool is_unused = entry.first.use_count() == 1;
    if (is_unused) bytes_ -= entry.second->bytes();
    return is_unused;
  });
}

const FrameRule* UnwindTables::rule_at(const std::shared_ptr<CodeFile>& file,
                                       uint64_t file_offset) {
  Tables& tables = tables_of(file);
  if (tables.rules.size() >= kMaxKeptRules) {
    tables.rules.clear();
    bytes_ -= std::exchange(tables.rule_bytes, 0);
  }
  const auto [entry, is_new] = tables.rules.try_emplace(file_offset);
  std::optional<FrameRule>& rule = entry->second;
  if (is_new) {
    rule = tables.find_rule(tables.layout.address_at(file_offset));
    const size_t size =
        sizeof(*entry) + (rule ? rule->registers.capacity() * sizeof(RegisterRule) : 0);
    tables.rule_bytes += size;
    bytes_ += size;
    make_room(tables);
  }
  return rule ? &*rule : nullptr;
}

bool UnwindTables::is_signal_return(const std::shared_ptr<CodeFile>& file, uint64_t file_offset) {
  if (!file->is_vdso) return false;
  const Tables& tables = tables_of(file);
  return tables.signal_return &&
         tables.layout.address_at(file_offset) - *tables.signal_return <= kSignalReturnBytes;
}

}  // namespace pmuscope

#include "profiling/symbols/go_table.h"

#include <array>

#include "base/error.h"
#include "profiling/stack/samples.h"
#include "profiling/symbols/byte_reader.h"

namespace pmuscope {
namespace {

constexpr uint64_t kMaxGoTableMebibytes = 128;  // the whole table is read into memory
constexpr uint32_t kGo118Magic = 0xfffffff0;
constexpr uint32_t kGo120Magic = 0xfffffff1;
constexpr int kMaxGoValueSteps = 1 << 16;  // bounds the time for one lookup
constexpr uint8_t kGoTopFrame = 1;
constexpr uint8_t kGoWritesStackPointer = 2;

// The Go runtime's pcHeader.
struct GoHeader {
  uint32_t magic;
  uint8_t padding[2];
  uint8_t instruction_bytes, pointer_bytes;
  uint64_t functions, files, text_address;
  uint64_t names_offset, units_offset, files_offset, values_offset, functions_offset;
};

// From Go 1.26 on, only the runtime's moduledata has the address of the text.
uint64_t go_text_address(const ElfFile& elf) {
  constexpr size_t kTextWord = 22;
  const ElfSection* module = elf.section(".go.module");
  if (!module) return 0;
  return ByteReader(elf.read(*module, 1), kTextWord * sizeof(uint64_t)).read<uint64_t>();
}

}  // namespace

struct GoTable::Entry {
  uint64_t start = 0;
  uint64_t end = 0;
  uint32_t name = 0;
  uint32_t frame_sizes = 0;
  uint8_t flags = 0;
};

GoTable::GoTable(const ElfFile& elf) : architecture_(elf.architecture()) {
  const ElfSection* section = elf.section(".gopclntab");
  if (!section) section = elf.section(".data.rel.ro.gopclntab");
  if (!section || !architecture_) return;
  bytes_ = elf.read(*section, kMaxGoTableMebibytes);
  const auto header = ByteReader(bytes_).read<GoHeader>();
  text_address_ = header.text_address != 0 ? header.text_address : go_text_address(elf);
  if ((header.magic != kGo118Magic && header.magic != kGo120Magic) || text_address_ == 0 ||
      header.functions > bytes_.size() || header.functions_offset > bytes_.size()) {
    throw Error("has a table of Go functions that is damaged, or older than Go 1.18");
  }
  has_start_lines_ = header.magic == kGo120Magic;
  instruction_bytes_ = header.instruction_bytes;
  functions_ = header.functions;
  names_offset_ = header.names_offset;
  values_offset_ = header.values_offset;
  functions_offset_ = header.functions_offset;
}

// The index has two words for each function, its start and its record's offset, and then the end.
uint64_t GoTable::start_of(uint64_t index) const {
  return text_address_ + ByteReader(bytes_, functions_offset_ + 8 * index).read<uint32_t>();
}

std::optional<GoTable::Entry> GoTable::entry_at(uint64_t address) const {
  if (empty()) return std::nullopt;
  uint64_t low = 0;
  for (uint64_t high = functions_; high - low > 1;) {
    const uint64_t middle = low + (high - low) / 2;
    (start_of(middle) <= address ? low : high) = middle;
  }
  const auto offset = ByteReader(bytes_, functions_offset_ + 8 * low + 4).read<uint32_t>();
  ByteReader record(bytes_, functions_offset_ + offset);
  const auto words = record.read<std::array<uint32_t, 9>>();
  record.take(has_start_lines_ ? 5 : 1);
  const Entry entry{start_of(low), start_of(low + 1), words[1], words[4], record.read<uint8_t>()};
  if (!record.ok() || address < entry.start || address >= entry.end) return std::nullopt;
  return entry;
}

void GoTable::symbolize(SymbolLookup& names) const {
  for (auto address = names.first_unnamed_from(0); address && *address != UINT64_MAX;
       address = names.first_unnamed_from(*address + 1)) {
    if (const std::optional<Entry> entry = entry_at(*address)) {
      names.claim(entry->start, entry->end,
                  ByteReader(bytes_, names_offset_ + entry->name).text(kMaxSymbolBytes));
    }
  }
}

// The table is a list of pairs: a change in the frame's size, and the number of instructions for
// which the new size holds.
std::optional<int64_t> GoTable::frame_bytes(const Entry& entry, uint64_t address) const {
  if (entry.frame_sizes == 0) return std::nullopt;
  ByteReader reader(bytes_, values_offset_ + entry.frame_sizes);
  int64_t value = -1;
  uint64_t until = entry.start;
  for (int step = 0; step < kMaxGoValueSteps && reader.ok(); ++step) {
    const auto change = static_cast<int64_t>(reader.uleb() & UINT32_MAX);
    if (change == 0 && step > 0) break;
    value += change % 2 == 0 ? change / 2 : -(change + 1) / 2;
    until += reader.uleb() * instruction_bytes_;
    if (address < until) return value;
  }
  return std::nullopt;
}

std::optional<FrameRule> GoTable::rule_at(uint64_t address) const {
  const std::optional<Entry> entry = entry_at(address);
  const std::optional<int64_t> size = entry ? frame_bytes(*entry, address) : std::nullopt;
  if (!size) return std::nullopt;
  FrameRule rule = rule_of_frame_size(*architecture_, *size);
  rule.function_start = entry->start;
  rule.function_end = entry->end;
  rule.is_outermost = (entry->flags & kGoTopFrame) != 0;
  // Such a function switches to another stack, so its frame size does not lead to its caller.
  if (entry->flags & kGoWritesStackPointer) rule.cfa_register = StackCopy::kRegisters;
  return rule;
}

}  // namespace pmuscope

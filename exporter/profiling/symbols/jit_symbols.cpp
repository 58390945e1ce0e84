#include "profiling/symbols/jit_symbols.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "profiling/symbols/address_names.h"
#include "profiling/symbols/byte_reader.h"
#include "profiling/symbols/untrusted_file.h"

namespace pmuscope {
namespace {

constexpr size_t kMaxJitHistoryBytes = 64 << 20;
constexpr size_t kMaxDumpRecords = 1 << 22;
constexpr uint64_t kLateRecordNs = 10'000'000;

// As in tools/perf/Documentation/jitdump-specification.txt of Linux.
constexpr uint32_t kDumpMagic = 0x4a695444;
constexpr uint64_t kDumpHasCpuTimestamps = 1;
enum DumpRecordKind : uint32_t { kCodeLoad = 0, kCodeMove = 1 };

struct DumpHeader {
  uint32_t magic, version, size, machine, padding, pid;
  uint64_t time, flags;
};

struct DumpRecord {
  uint32_t kind, size;
  uint64_t time_ns;
};

struct DumpLoad {  // the name and the code follow
  uint32_t pid, tid;
  uint64_t mapped_at, address, size, index;
};

struct DumpMove {
  uint32_t pid, tid;
  uint64_t mapped_at, old_address, address, size, index;
};

std::optional<uint64_t> take_hex(std::string_view& text) {
  const std::string_view word = take_word(text);
  return parse_integer<uint64_t>(word.starts_with("0x") ? word.substr(2) : word, 16);
}

JitSymbol loaded_at(const Fd& file, uint64_t offset) {
  const std::string bytes =
      read_at(file, offset, sizeof(DumpRecord) + sizeof(DumpLoad) + kMaxSymbolBytes + 1);
  ByteReader reader(bytes);
  const auto record = reader.read<DumpRecord>();
  const auto load = reader.read<DumpLoad>();
  JitSymbol symbol{std::string(reader.text(kMaxSymbolBytes)), load.address, load.size};
  if (symbol.name.size() < kMaxSymbolBytes && load.size <= record.size - reader.position()) {
    symbol.code_offset = offset + reader.position();
  }
  return symbol;
}

}  // namespace

JitSymbols::JitSymbols(const std::set<uint64_t>& addresses) : room_(kMaxJitHistoryBytes) {
  for (const uint64_t address : addresses) versions_[address];
}

bool JitSymbols::wants(uint64_t start, uint64_t size) const {
  const auto first = versions_.lower_bound(start);
  return room_ > 0 && first != versions_.end() && first->first - start < size;
}

void JitSymbols::add(JitSymbol symbol) {
  if (symbol.name.empty()) return;
  room_ -= std::min(room_, sizeof(symbol) + symbol.name.size());
  for (auto entry = versions_.lower_bound(symbol.start);
       entry != versions_.end() && entry->first - symbol.start < symbol.size; ++entry) {
    std::vector<Version>& versions = entry->second;
    const bool goes_on = !versions.empty() && symbols_[versions.back().symbol].name == symbol.name;
    versions.push_back(
        {symbols_.size(), goes_on ? versions.back().same_name_from : versions.size()});
    room_ -= std::min(room_, sizeof(Version));
  }
  symbols_.push_back(std::move(symbol));
}

void JitSymbols::read_map(std::string_view text, const std::vector<MapGrowth>& growth) {
  auto seen = growth.begin();
  for (size_t next = text.starts_with("\xef\xbb\xbf") ? 3 : 0; next < text.size();) {
    std::string_view line = text.substr(next, text.find('\n', next) - next);
    while (seen != growth.end() && seen->size < next + line.size()) ++seen;
    next += line.size() + 1;
    if (line.ends_with('\r')) line.remove_suffix(1);
    const std::optional<uint64_t> start = take_hex(line);
    const std::optional<uint64_t> size = take_hex(line);
    if (!start || !size || *size > UINT64_MAX - *start || !wants(*start, *size)) continue;
    add({std::string(line.substr(0, kMaxSymbolBytes)), *start, *size,
         seen == growth.end() ? UINT64_MAX : seen->time_ns});
  }
}

std::string JitSymbols::read_dump(const Fd& file) {
  const auto header = ByteReader(read_at(file, 0, sizeof(DumpHeader))).read<DumpHeader>();
  if (header.magic != kDumpMagic || header.size < sizeof(header)) return "is not a jitdump file";
  has_exact_times_ = (header.flags & kDumpHasCpuTimestamps) == 0;
  const uint64_t end = facts_of(file).size;
  std::vector<std::pair<uint64_t, uint64_t>> loads;  // each one's index and offset, as written
  uint64_t offset = header.size;
  for (size_t count = 0; offset < end; ++count) {
    if (count == kMaxDumpRecords) return fmt::format("has over {} records", kMaxDumpRecords);
    const std::string bytes = read_at(file, offset, sizeof(DumpRecord) + sizeof(DumpMove));
    ByteReader reader(bytes);
    const auto record = reader.read<DumpRecord>();
    if (!reader.ok() || record.size > end - offset) return "ends within a record";
    if (record.size < sizeof(record)) return "is damaged";

    JitSymbol symbol;
    if (record.kind == kCodeLoad) {
      const auto load = reader.read<DumpLoad>();
      if (record.size <= sizeof(record) + sizeof(load)) return "is damaged";
      if (loads.empty() || load.index > loads.back().first) loads.emplace_back(load.index, offset);
      if (wants(load.address, load.size)) symbol = loaded_at(file, offset);
    } else if (record.kind == kCodeMove) {
      const auto move = reader.read<DumpMove>();
      const auto load = std::ranges::lower_bound(loads, std::pair(move.index, uint64_t{0}));
      if (load != loads.end() && load->first == move.index && wants(move.address, move.size)) {
        symbol = loaded_at(file, load->second);
        symbol.start = move.address;
      }
    }
    symbol.since_ns = has_exact_times_ ? record.time_ns : UINT64_MAX;
    add(std::move(symbol));
    offset += record.size;
  }
  return {};
}

JitSymbols::Found JitSymbols::at(uint64_t address, uint64_t time_ns) const {
  const auto entry = versions_.find(address);
  if (entry == versions_.end() || entry->second.empty()) return {};
  // What did not fit may have replaced any of them.
  if (room_ == 0) return {.is_ambiguous = true};
  const std::vector<Version>& versions = entry->second;
  size_t known = 0;
  for (size_t end = versions.size(); known < end;) {
    const size_t middle = known + (end - known) / 2;
    if (symbols_[versions[middle].symbol].since_ns <= time_ns)
      known = middle + 1;
    else
      end = middle;
  }
  const size_t current = std::max<size_t>(known, 1) - 1;
  // A runtime may run code before it writes of it, so without exact times any later one may hold.
  if (!has_exact_times_ && versions.back().same_name_from > current) return {.is_ambiguous = true};
  // Code may run a moment before its record is written.
  if (known == 0 && has_exact_times_ &&
      symbols_[versions[0].symbol].since_ns - time_ns > kLateRecordNs)
    return {};
  return {&symbols_[versions[current].symbol]};
}

}  // namespace pmuscope

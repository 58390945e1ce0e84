#include "profiling/jit/jitdump/jitdump.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "profiling/symbols/byte_reader.h"
#include "profiling/symbols/symbol_lookup.h"

namespace pmuscope {
namespace {

// This bounds the time for reading a file.
constexpr size_t kMaxDumpRecords = 1 << 22;
// A record is written long after its code has begun to run, so any moment may turn out to be the
// start of a new function. A generation therefore lasts a fixed time, about 4 ms.
constexpr int kDumpGenerationShift = 22;

// As in tools/perf/Documentation/jitdump-specification.txt of Linux.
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

// The function of the load record at this offset.
JitSymbol loaded_at(const std::shared_ptr<CodeFile>& dump, uint64_t offset) {
  const std::string bytes =
      read_at(dump->file, offset, sizeof(DumpRecord) + sizeof(DumpLoad) + kMaxSymbolBytes + 1);
  ByteReader reader(bytes);
  const auto record = reader.read<DumpRecord>();
  const auto load = reader.read<DumpLoad>();
  JitSymbol symbol{std::string(reader.text(kMaxSymbolBytes)), load.address, load.size};
  if (symbol.name.size() < kMaxSymbolBytes && load.size <= record.size - reader.position()) {
    symbol.code_file = dump;
    symbol.code_offset = offset + reader.position();
  }
  return symbol;
}

class JitDump final : public JitListing {
 public:
  explicit JitDump(std::shared_ptr<CodeFile> file) : file_(std::move(file)) {}

  uint64_t generation(uint64_t time_ns) const override { return time_ns >> kDumpGenerationShift; }

  ListedSymbols read_symbols(const std::set<uint64_t>& addresses) override {
    if (!scan_ || scan_->addresses != addresses)
      scan_.emplace(Scan{addresses, JitSymbols(addresses)});
    std::string damage;
    try {
      damage = read_jitdump(file_, scan_->symbols, scan_->cursor);
    } catch (const Error& error) {
      damage = error.what();
    }
    ListedSymbols found{std::move(scan_->symbols),
                        {file_->path, damage.empty() ? kNotListed : damage},
                        !damage.empty()};
    scan_.reset();
    return found;
  }

 private:
  // A reading that has been deferred.
  struct Scan {
    std::set<uint64_t> addresses;
    JitSymbols symbols;
    JitDumpCursor cursor;
  };

  std::shared_ptr<CodeFile> file_;
  std::optional<Scan> scan_;
};

}  // namespace

std::unique_ptr<JitListing> find_jitdump(const std::shared_ptr<CodeFile>& file) {
  if (!file || !file->file || file->is_elf) return nullptr;
  const std::string_view name = std::string_view(file->path).substr(file->path.rfind('/') + 1);
  return name.starts_with("jit-") && name.ends_with(".dump") ? std::make_unique<JitDump>(file)
                                                             : nullptr;
}

std::string read_jitdump(const std::shared_ptr<CodeFile>& dump, JitSymbols& symbols,
                         JitDumpCursor& cursor) {
  const File& file = dump->file;
  const auto header = ByteReader(read_at(file, 0, sizeof(DumpHeader))).read<DumpHeader>();
  if (header.magic != kJitdumpMagic || header.size < sizeof(header)) return "is not a jitdump file";
  symbols.has_exact_times = (header.flags & kDumpHasCpuTimestamps) == 0;
  const uint64_t end = file->facts_now().size;
  auto& [offset, count, loads] = cursor;
  for (offset = std::max<uint64_t>(offset, header.size); offset < end; ++count) {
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
      if (symbols.wants(load.address, load.size)) symbol = loaded_at(dump, offset);
    } else if (record.kind == kCodeMove) {
      const auto move = reader.read<DumpMove>();
      const auto load = std::ranges::lower_bound(loads, std::pair(move.index, uint64_t{0}));
      if (load != loads.end() && load->first == move.index &&
          symbols.wants(move.address, move.size)) {
        symbol = loaded_at(dump, load->second);
        symbol.start = move.address;
      }
    }
    symbol.since_ns = symbols.has_exact_times ? record.time_ns : UINT64_MAX;
    symbols.add(std::move(symbol));
    offset += record.size;
  }
  return {};
}

}  // namespace pmuscope

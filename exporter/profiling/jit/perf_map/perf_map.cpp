#include "profiling/jit/perf_map/perf_map.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/duration.h"
#include "base/error.h"
#include "base/text.h"
#include "profiling/stack/mappings.h"
#include "profiling/symbols/symbol_lookup.h"

namespace pmuscope {
namespace {

constexpr uint64_t kMaxPerfMapBytes = 128 << 20;  // bounds the time for reading a map
constexpr size_t kMaxMapGrowths = 1 << 16;        // bounds the memory for a map that keeps growing
constexpr int64_t kFileClockTickNs = 10'000'000;  // a file's timestamp may be early by this much
// A map that is open is looked at often, for its size. Its path is tried again only this often.
constexpr uint64_t kReopenIntervalNs = 1'000'000'000;

std::optional<uint64_t> take_hex(std::string_view& text) {
  const std::string_view word = take_word(text);
  return parse_integer<uint64_t>(word.starts_with("0x") ? word.substr(2) : word, 16);
}

// Reads a map part by part, and remembers which addresses each part spans. So a large map is read
// in full only once, and never held in memory.
class PerfMapParts {
 public:
  void clear() { *this = {}; }

  // After Deferred, a call with the same addresses goes on where it was interrupted.
  JitSymbols read(FileContent& file, const std::vector<MapGrowth>& growth,
                  const std::set<uint64_t>& addresses) {
    if (!symbols_ || addresses != addresses_) {
      // A JVM writes its whole map anew each time.
      if (!parts_.empty() &&
          hash_of(file.read(parts_.back().offset, parts_.back().size)) != last_hash_)
        parts_.clear();
      addresses_ = addresses;
      symbols_.emplace(addresses);
      next_ = 0;
    }
    JitSymbols& symbols = *symbols_;
    for (; next_ < parts_.size(); ++next_) {
      const Part& part = parts_[next_];
      if (part.range.start < part.range.end &&
          symbols.wants(part.range.start, part.range.end - part.range.start)) {
        read_part(part, file.read_once(part.offset, part.size), growth, symbols);
      }
    }
    while (add_part(file, growth, symbols)) next_ = parts_.size();
    JitSymbols result = std::move(symbols);
    symbols_.reset();
    addresses_.clear();
    return result;
  }

 private:
  struct Part {
    uint64_t offset = 0;
    uint64_t size = 0;
    bool starts_in_line = false;  // a line is longer than a part
    bool ends_in_line = false;
    AddressRange range;
  };

  static size_t hash_of(std::string_view text) { return std::hash<std::string_view>()(text); }

  static AddressRange read_part(const Part& part, std::string_view text,
                                const std::vector<MapGrowth>& growth, JitSymbols& symbols) {
    const size_t skipped = part.starts_in_line ? std::min(text.find('\n'), text.size()) : 0;
    return read_perf_map(text.substr(skipped), growth, symbols, part.offset + skipped);
  }

  // Returns false at the last part, which may still grow and so is not remembered.
  bool add_part(FileContent& file, const std::vector<MapGrowth>& growth, JitSymbols& symbols) {
    const Part before = parts_.empty() ? Part() : parts_.back();
    Part part{.offset = before.offset + before.size, .starts_in_line = before.ends_in_line};
    std::string text = file.read_once(part.offset, FileContent::kReadOnceBytes);
    const bool is_last = text.size() < FileContent::kReadOnceBytes;
    part.ends_in_line = text.find('\n') == std::string::npos;
    if (!is_last && !part.ends_in_line) text.resize(text.rfind('\n') + 1);
    part.size = text.size();
    part.range = read_part(part, text, growth, symbols);
    if (is_last || part.offset > kMaxPerfMapBytes) return false;
    parts_.push_back(part);
    last_hash_ = hash_of(text);
    return true;
  }

  std::vector<Part> parts_;
  size_t last_hash_ = 0;
  // The reading that is under way.
  std::set<uint64_t> addresses_;
  std::optional<JitSymbols> symbols_;
  size_t next_ = 0;
};

class PerfMap final : public JitListing {
 public:
  // Opens the map that is there now, and notes its size. If there is none, the last one is kept.
  void refresh(const ListingProcess& process) override {
    path_ = perf_map_path(process.identity);
    const uint64_t now_ns = monotonic_ns();
    if (!file_ || !file_->is_open() || now_ns >= opened_at_ns_ + kReopenIntervalNs) {
      take(process.open_perf_map(), process);
      opened_at_ns_ = now_ns;
    }
    if (!file_ || !file_->is_open()) return;
    const uint64_t size = file_->facts_now().size;
    if (!growth_.empty() && size < growth_.back().size) start_anew();  // it has been rewritten
    if (growth_.empty() || (size > growth_.back().size && growth_.size() < kMaxMapGrowths))
      growth_.push_back({monotonic_ns(), size});
  }

  bool exists() const override { return file_ != nullptr; }

  uint64_t generation(uint64_t time_ns) const override {
    return std::ranges::upper_bound(growth_, time_ns, {}, &MapGrowth::time_ns) - growth_.begin();
  }

  ListedSymbols read_symbols(const std::set<uint64_t>& addresses) override {
    if (!file_ || growth_.empty()) return {.why_unnamed = {path_, why_missing_}};
    if (growth_.back().size > kMaxPerfMapBytes) {
      return {JitSymbols(addresses),
              {path_, fmt::format("is above the limit of {} MiB", kMaxPerfMapBytes >> 20)}};
    }
    try {
      return {parts_.read(*file_, growth_, addresses), {path_, kNotListed}};
    } catch (const Error& error) {
      return {JitSymbols(addresses), {path_, error.what()}};
    }
  }

 private:
  void start_anew() {
    growth_.clear();
    parts_.clear();
  }

  void take(const OpenedFile& opened, const ListingProcess& process) {
    const FileFacts facts = opened.file ? opened.file->facts() : FileFacts();
    // Anyone can write to /tmp, so the map must belong to the process's user or to root.
    const bool has_right_owner = facts.owner == 0 || facts.owner == process.uid;
    if (!opened.file && !opened.cause.empty()) {
      why_missing_ = opened.cause;
    } else if (!opened.file || !has_right_owner) {
      why_missing_ =
          "is missing, or not a regular file of the process's user; have the runtime write it "
          "(as with DOTNET_PerfMapEnabled=1)";
    } else if (facts.written_unix_ns + kFileClockTickNs < unix_ns_at(process.identity.start_ns)) {
      why_missing_ =
          "is older than the process, and so was left by another; have the runtime write it anew";
    } else {
      if (!file_ || facts.inode != file_->facts().inode) start_anew();
      file_ = opened.file;
    }
  }

  std::string path_;
  File file_;
  uint64_t opened_at_ns_ = 0;
  std::string why_missing_;
  std::vector<MapGrowth> growth_;
  PerfMapParts parts_;
};

}  // namespace

std::unique_ptr<JitListing> find_perf_map(const std::shared_ptr<CodeFile>& file) {
  return file ? nullptr : std::make_unique<PerfMap>();
}

AddressRange read_perf_map(std::string_view text, const std::vector<MapGrowth>& growth,
                           JitSymbols& symbols, uint64_t offset) {
  AddressRange range;
  // This is the first time at which the map had the current line.
  auto seen = std::ranges::lower_bound(growth, offset, {}, &MapGrowth::size);
  // The file may begin with a byte order mark.
  for (size_t next = text.starts_with("\xef\xbb\xbf") ? 3 : 0; next < text.size();) {
    std::string_view line = text.substr(next, text.find('\n', next) - next);
    while (seen != growth.end() && seen->size < offset + next + line.size()) ++seen;
    next += line.size() + 1;
    if (line.ends_with('\r')) line.remove_suffix(1);
    const std::optional<uint64_t> start = take_hex(line);
    const std::optional<uint64_t> size = take_hex(line);
    if (!start || !size || *size > UINT64_MAX - *start) continue;
    range = {std::min(range.start, *start), std::max(range.end, *start + *size)};
    if (!symbols.wants(*start, *size)) continue;
    symbols.add({std::string(line.substr(0, kMaxSymbolBytes)), *start, *size,
                 seen == growth.end() ? UINT64_MAX : seen->time_ns});
  }
  return range;
}

}  // namespace pmuscope

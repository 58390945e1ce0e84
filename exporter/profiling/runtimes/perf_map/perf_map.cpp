#include "profiling/runtimes/perf_map/perf_map.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/duration.h"
#include "base/text.h"

namespace pmuscope {
namespace {

constexpr uint64_t kMaxPerfMapBytes = 128 << 20;  // the whole map is read into memory
constexpr size_t kMaxMapGrowths = 1 << 16;        // bounds the memory for a map that keeps growing
constexpr int64_t kFileClockTickNs = 10'000'000;  // a file's timestamp may be early by this much

std::optional<uint64_t> take_hex(std::string_view& text) {
  const std::string_view word = take_word(text);
  return parse_integer<uint64_t>(word.starts_with("0x") ? word.substr(2) : word, 16);
}

class PerfMap final : public Runtime {
 public:
  // Opens the map that is there now, and notes its size. If there is none, the last one is kept.
  void refresh(const RuntimeProcess& process) override {
    path_ = fmt::format("/tmp/perf-{}.map", process.identity.own_pid);
    Fd file = process.root ? open_in_root(process.root->directory, path_) : Fd();
    const FileFacts facts = facts_of(file);
    // Anyone can write to /tmp, so the map must belong to the process's user or to root.
    const bool has_right_owner = facts.owner == 0 || facts.owner == process.uid;
    if (!file && process.was_denied) {
      why_missing_ = std::string("may not be read; ") + kPtraceRemedy;
    } else if (!file || !has_right_owner) {
      why_missing_ =
          "is missing, or not a regular file of the process's user; have the runtime write it "
          "(node --perf-basic-prof, jcmd PID Compiler.perfmap, DOTNET_PerfMapEnabled=1)";
    } else if (facts.written_unix_ns + kFileClockTickNs < unix_ns_at(process.identity.start_ns)) {
      why_missing_ =
          "is older than the process, and so was left by another; have the runtime write it anew";
    } else if (facts.inode == facts_of(file_).inode) {
      if (facts.size < growth_.back().size) growth_.clear();  // the map has been rewritten
    } else if (file.get() >= process.descriptor_limit) {
      why_missing_ = kTooManyFiles;
    } else {
      file_ = std::move(file);
      growth_.clear();
    }
    if (!file_) return;
    const uint64_t size = facts_of(file_).size;
    if (growth_.empty() || (size > growth_.back().size && growth_.size() < kMaxMapGrowths)) {
      growth_.push_back({monotonic_ns(), size});
    }
  }

  uint64_t generation(uint64_t time_ns) const override {
    return std::ranges::upper_bound(growth_, time_ns, {}, &MapGrowth::time_ns) - growth_.begin();
  }

  RuntimeSymbols read_symbols(const std::set<uint64_t>& addresses) const override {
    if (!file_) return {.why_unnamed = {path_, why_missing_}};
    JitSymbols symbols(addresses);
    if (facts_of(file_).size > kMaxPerfMapBytes) {
      return {std::move(symbols),
              {path_, fmt::format("is above the limit of {} MiB", kMaxPerfMapBytes >> 20)}};
    }
    read_perf_map(read_at(file_, 0, kMaxPerfMapBytes), growth_, symbols);
    return {std::move(symbols), {path_, kNotListed}};
  }

 private:
  std::string path_;
  Fd file_;
  std::string why_missing_;
  std::vector<MapGrowth> growth_;  // never empty while the file is open
};

}  // namespace

std::unique_ptr<Runtime> find_perf_map(const std::shared_ptr<CodeFile>& file) {
  return file ? nullptr : std::make_unique<PerfMap>();
}

void read_perf_map(std::string_view text, const std::vector<MapGrowth>& growth,
                   JitSymbols& symbols) {
  auto seen = growth.begin();  // the first time at which the map had the current line
  // The file may begin with a byte order mark.
  for (size_t next = text.starts_with("\xef\xbb\xbf") ? 3 : 0; next < text.size();) {
    std::string_view line = text.substr(next, text.find('\n', next) - next);
    while (seen != growth.end() && seen->size < next + line.size()) ++seen;
    next += line.size() + 1;
    if (line.ends_with('\r')) line.remove_suffix(1);
    const std::optional<uint64_t> start = take_hex(line);
    const std::optional<uint64_t> size = take_hex(line);
    if (!start || !size || *size > UINT64_MAX - *start || !symbols.wants(*start, *size)) continue;
    symbols.add({std::string(line.substr(0, kMaxSymbolBytes)), *start, *size,
                 seen == growth.end() ? UINT64_MAX : seen->time_ns});
  }
}

}  // namespace pmuscope

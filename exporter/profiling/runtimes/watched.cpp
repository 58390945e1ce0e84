#include "profiling/runtimes/watched.h"

#include <algorithm>

namespace pmuscope {

std::string Watched::witness(RemoteMemory& memory, uint64_t address, uint64_t size) {
  std::string content = memory.bytes(address, size);
  ranges_.push_back({address, size});
  bytes_ += content;
  const uint64_t read_ns = memory.time_of(address);
  first_seen_ns_ = std::max(first_seen_ns_, read_ns);
  checked_ns_ = std::min(checked_ns_, read_ns);
  return content;
}

void Watched::check(std::vector<Watched*> all, uint64_t sample_ns, RemoteMemory& memory) {
  std::erase_if(all, [&](const Watched* each) { return !each || !each->needs_check(sample_ns); });
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  // Each range is a system call, so witnesses that lie close together share one.
  constexpr uint64_t kMaxSharedBytes = 512;
  std::vector<MemoryRange> ranges;
  std::vector<size_t> range_of_witness;
  for (const Watched* each : all) {
    for (const MemoryRange& witness : each->ranges_) {
      if (ranges.empty() || witness.address - ranges.back().address > kMaxSharedBytes)
        ranges.push_back({witness.address, 0});
      MemoryRange& range = ranges.back();
      range.size = std::max(range.size, witness.address + witness.size - range.address);
      range_of_witness.push_back(ranges.size() - 1);
    }
  }
  if (ranges.empty()) return;
  const MemoryContent content = memory.gather(ranges);
  const bool has_ended =
      std::ranges::none_of(content.parts, [](const auto& part) { return part.has_value(); });
  auto index = range_of_witness.begin();
  for (Watched* each : all) {
    std::string now;
    for (const MemoryRange& witness : each->ranges_) {
      if (const std::optional<std::string>& part = content.parts[*index])
        now.append(*part, witness.address - ranges[*index].address, witness.size);
      ++index;
    }
    each->is_gone_ = !has_ended && now != each->bytes_;
    if (!each->is_gone_) each->checked_ns_ = content.time_ns;
  }
}

}  // namespace pmuscope

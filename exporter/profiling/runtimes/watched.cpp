#include "profiling/runtimes/watched.h"

#include <algorithm>

namespace pmuscope {

std::string Watched::witness(ProcessMemory& memory, uint64_t address, uint64_t size) {
  std::string content = memory.bytes(address, size);
  ranges_.push_back({address, size});
  bytes_ += content;
  const uint64_t read_ns = memory.time_of(address);
  first_seen_ns_ = std::max(first_seen_ns_, read_ns);
  checked_ns_ = std::min(checked_ns_, read_ns);
  return content;
}

void Watched::check(std::vector<Watched*> all, uint64_t sample_ns, ProcessMemory& memory) {
  std::erase_if(all, [&](const Watched* each) { return !each || !each->needs_check(sample_ns); });
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  std::vector<MemoryRange> ranges;
  for (const Watched* each : all)
    ranges.insert(ranges.end(), each->ranges_.begin(), each->ranges_.end());
  if (ranges.empty()) return;
  const MemoryContent content = memory.gather(ranges);
  const bool has_ended =
      std::ranges::none_of(content.parts, [](const auto& part) { return part.has_value(); });
  auto part = content.parts.begin();
  for (Watched* each : all) {
    std::string now;
    for (size_t i = 0; i < each->ranges_.size(); ++i) now += (part++)->value_or("");
    each->is_gone_ = !has_ended && now != each->bytes_;
    if (!each->is_gone_) each->checked_ns_ = content.time_ns;
  }
}

}  // namespace pmuscope

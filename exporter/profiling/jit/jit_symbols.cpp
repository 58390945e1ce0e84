#include "profiling/jit/jit_symbols.h"

#include <algorithm>

namespace pmuscope {
namespace {

// A process can list any number of functions at one address.
constexpr size_t kMaxJitHistoryBytes = 64 << 20;
// Code may run this long before its record is written.
constexpr uint64_t kLateRecordNs = 10'000'000;

}  // namespace

JitSymbols::JitSymbols(const std::set<uint64_t>& addresses) : free_bytes_(kMaxJitHistoryBytes) {
  for (const uint64_t address : addresses) versions_[address];
}

bool JitSymbols::wants(uint64_t start, uint64_t size) const {
  const auto first = versions_.lower_bound(start);
  return free_bytes_ > 0 && first != versions_.end() && first->first - start < size;
}

void JitSymbols::add(JitSymbol symbol) {
  if (symbol.name.empty()) return;
  free_bytes_ -= std::min(free_bytes_, sizeof(symbol) + symbol.name.size());
  for (auto entry = versions_.lower_bound(symbol.start);
       entry != versions_.end() && entry->first - symbol.start < symbol.size; ++entry) {
    std::vector<Version>& versions = entry->second;
    const bool has_same_name =
        !versions.empty() && symbols_[versions.back().symbol].name == symbol.name;
    versions.push_back(
        {symbols_.size(), has_same_name ? versions.back().same_name_from : versions.size()});
    free_bytes_ -= std::min(free_bytes_, sizeof(Version));
  }
  symbols_.push_back(std::move(symbol));
}

JitSymbols::Found JitSymbols::at(uint64_t address, uint64_t time_ns) const {
  const auto entry = versions_.find(address);
  if (entry == versions_.end() || entry->second.empty()) return {};
  // A symbol that did not fit may have replaced any of those that did.
  if (free_bytes_ == 0) return {.is_ambiguous = true};
  const std::vector<Version>& versions = entry->second;
  // Find the last version that was in place at that time, or else the first.
  const auto is_known = [&](const Version& each) {
    return symbols_[each.symbol].since_ns <= time_ns;
  };
  size_t known = 0;
  for (size_t end = versions.size(); known < end;) {
    // The times are untrusted and may be out of order, which the standard's searches do not allow.
    const size_t middle = known + (end - known) / 2;
    if (is_known(versions[middle]))
      known = middle + 1;
    else
      end = middle;
  }
  const size_t current = std::max<size_t>(known, 1) - 1;
  // Without exact times, any later version may have been in place already.
  if (!has_exact_times && versions.back().same_name_from > current) return {.is_ambiguous = true};
  if (known == 0 && has_exact_times &&
      symbols_[versions[0].symbol].since_ns - time_ns > kLateRecordNs)
    return {};
  return {&symbols_[versions[current].symbol]};
}

}  // namespace pmuscope

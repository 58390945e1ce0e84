#include "symbols/address_spaces.h"

#include <sys/sysmacros.h>

#include <algorithm>
#include <set>

#include "base/text.h"

namespace pmuscope {

bool is_anonymous(const Mapping& mapping) {
  const std::string& path = mapping.path;
  return path.empty() || path == "//anon" || path == "[heap]" || path.starts_with("[anon") ||
         path.starts_with("[stack") || path.starts_with("/dev/zero") ||
         path.starts_with("/anon_hugepage") || path.starts_with("/SYSV");
}

std::vector<Mapping> parse_maps(std::string_view text) {
  std::vector<Mapping> mappings;
  for (const std::string_view line : split(text, '\n')) {
    // START-END PERMISSIONS OFFSET MAJOR:MINOR INODE PATH
    const std::vector<std::string_view> fields = split(line, ' ');
    if (fields.size() < 5 || fields[1].find('x') == std::string_view::npos) continue;
    const std::vector<std::string_view> range = split(fields[0], '-');
    const std::vector<std::string_view> device = split(fields[3], ':');
    if (range.size() != 2 || device.size() != 2) continue;
    const auto hex = [](std::string_view digits) {
      return parse_integer<uint64_t>(digits, 16).value_or(0);
    };
    mappings.push_back(
        {hex(range[0]), hex(range[1]), hex(fields[2]),
         makedev(static_cast<unsigned>(hex(device[0])), static_cast<unsigned>(hex(device[1]))),
         parse_integer<uint64_t>(fields[4]).value_or(0),
         fields.size() > 5 ? std::string(fields[5].data(), line.data() + line.size()) : ""});
  }
  return mappings;
}

AddressSpaces::AddressSpaces(std::vector<MemoryChange> changes, std::vector<MapsSnapshot> snapshots)
    : changes_(std::move(changes)) {
  std::unordered_map<uint32_t, std::set<uint64_t>> beginnings;
  for (const MemoryChange& change : changes_) {
    if (change.kind != MemoryChange::Kind::kMap) beginnings[change.pid].insert(change.time_ns);
  }
  for (MapsSnapshot& snapshot : snapshots) {
    const std::set<uint64_t>& times = beginnings[snapshot.pid];
    const auto later = times.upper_bound(snapshot.time_ns);
    const uint64_t since = later == times.begin() ? 0 : *std::prev(later);
    for (Mapping& mapping : snapshot.mappings) {
      changes_.push_back({.time_ns = since, .pid = snapshot.pid, .mapping = std::move(mapping)});
    }
  }
  std::stable_sort(changes_.begin(), changes_.end(),
                   [](const auto& a, const auto& b) { return a.time_ns < b.time_ns; });
}

void AddressSpaces::apply(const MemoryChange& change) {
  std::shared_ptr<Space>& space = spaces_[change.pid];
  if (change.kind != MemoryChange::Kind::kMap) {
    space = change.kind == MemoryChange::Kind::kFork ? spaces_[change.parent_pid] : nullptr;
    return;
  }
  const Mapping& mapping = change.mapping;
  if (mapping.end <= mapping.start) return;
  if (space.use_count() != 1) space = std::make_shared<Space>(space ? *space : Space());

  const auto cut_at = [&](uint64_t address) {
    const auto after = space->lower_bound(address);
    if (after == space->begin()) return;
    Range& before = std::prev(after)->second;
    if (before.end <= address) return;
    space->emplace(address, before);
    before.end = address;
  };
  cut_at(mapping.start);
  cut_at(mapping.end);
  space->erase(space->lower_bound(mapping.start), space->lower_bound(mapping.end));
  space->emplace(mapping.start, Range{mapping.end, &mapping});
}

const Mapping* AddressSpaces::find(uint32_t pid, uint64_t address, uint64_t time_ns) {
  while (applied_ < changes_.size() && changes_[applied_].time_ns <= time_ns) {
    apply(changes_[applied_++]);
  }
  const std::shared_ptr<Space>& space = spaces_[pid];
  if (!space) return nullptr;
  const auto after = space->upper_bound(address);
  if (after == space->begin() || std::prev(after)->second.end <= address) return nullptr;
  const Mapping* copied = file_copied_to(*space, std::prev(after));
  return copied ? copied : std::prev(after)->second.mapping;
}

const Mapping* AddressSpaces::file_copied_to(const Space& space, Space::const_iterator range) {
  if (!is_anonymous(*range->second.mapping) || range == space.begin()) return nullptr;
  const auto after = std::next(range);
  const Range& before = std::prev(range)->second;
  if (after == space.end() || before.end != range->first || range->second.end != after->first) {
    return nullptr;
  }
  const Mapping& head = *before.mapping;
  const Mapping& tail = *after->second.mapping;
  const bool continues = head.inode == tail.inode && head.device == tail.device &&
                         head.start - head.file_offset == tail.start - tail.file_offset;
  return continues && !is_anonymous(head) ? &head : nullptr;
}

}  // namespace pmuscope

#include "cli/pages/smaps.h"

#include <sys/sysmacros.h>

#include "base/text.h"
#include "profiling/symbols/symbol_lookup.h"

namespace pmuscope {
namespace {

// START-END PERMISSIONS OFFSET MAJOR:MINOR INODE PATH
MemoryArea area_of(std::string_view range, std::string_view rest) {
  const auto hex = [](std::string_view digits) {
    return parse_integer<uint64_t>(digits, 16).value_or(0);
  };
  const std::string_view permissions = take_word(rest);
  const std::string_view offset = take_word(rest);
  const std::string_view device = take_word(rest);
  const std::string_view inode = take_word(rest);
  return {.start = hex(range.substr(0, range.find('-'))),
          .end = hex(range.substr(range.find('-') + 1)),
          .file_offset = hex(offset),
          .device = parse_device(device, 16),
          .inode = parse_integer<uint64_t>(inode).value_or(0),
          .path = std::string(rest),
          .is_accessible = !permissions.starts_with("---"),
          .is_executable = permissions.find('x') != permissions.npos,
          .is_shared = permissions.ends_with('s')};
}

void read_field(MemoryArea& area, std::string_view key, std::string_view rest) {
  if (key == "VmFlags:") {
    for (const std::string_view flag : split(rest, ' ')) {
      area.has_opted_out = area.has_opted_out || flag == "nh";
      area.has_requested = area.has_requested || flag == "hg";
      area.is_hugetlb = area.is_hugetlb || flag == "ht";
      area.is_device = area.is_device || flag == "io" || flag == "pf" || flag == "mm";
    }
    return;
  }
  const uint64_t number = parse_integer<uint64_t>(take_word(rest)).value_or(0);
  // Rss leaves out the pages of hugetlbfs.
  const bool is_hugetlb = key.ends_with("_Hugetlb:");
  if (key == "Rss:" || is_hugetlb) area.resident += number << 10;
  if (key == "AnonHugePages:" || key.ends_with("PmdMapped:") || is_hugetlb)
    area.huge += number << 10;
  if (key == "THPeligible:") area.is_eligible = number != 0;
}

}  // namespace

uint64_t parse_device(std::string_view text, int base) {
  const size_t colon = text.find(':');
  return makedev(parse_integer<uint32_t>(text.substr(0, colon), base).value_or(0),
                 parse_integer<uint32_t>(text.substr(colon + 1), base).value_or(0));
}

std::vector<MemoryArea> parse_smaps(std::istream& text) {
  std::vector<MemoryArea> areas;
  for (std::string line; std::getline(text, line);) {
    std::string_view rest = line;
    const std::string_view first = take_word(rest);
    if (!first.ends_with(':')) {
      areas.push_back(area_of(first, rest));
    } else if (!areas.empty()) {
      read_field(areas.back(), first, rest);
    }
  }
  return areas;
}

}  // namespace pmuscope

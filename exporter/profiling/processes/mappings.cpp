#include "profiling/processes/mappings.h"

#include <sys/sysmacros.h>

#include <algorithm>

#include "base/text.h"

namespace pmuscope {

bool is_anonymous(const Mapping& mapping) {
  const std::string& path = mapping.path;
  // This runs for each frame, and the second byte alone rules out most paths.
  constexpr std::string_view kSecondBytes = "/hasdS";
  if (path.size() > 1 && std::ranges::count(kSecondBytes, path[1]) == 0) return false;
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

}  // namespace pmuscope

#include "engine/idle_time.h"

#include <unistd.h>

#include "base/text.h"

namespace pmuscope {

std::map<int, double> read_idle_ns(const HostPaths& paths) {
  const double tick_ns = 1e9 / static_cast<double>(::sysconf(_SC_CLK_TCK));
  const std::string stat = read_kernel_file(paths.procfs + "/stat").value_or("");
  std::map<int, double> idle_ns;
  for (const std::string_view line : split(stat, '\n')) {
    if (!line.starts_with("cpu")) break;
    // cpuN user nice system idle iowait ...
    const std::vector<std::string_view> fields = split(line, ' ');
    const auto cpu = parse_integer<int>(fields[0].substr(3));
    if (!cpu || fields.size() < 6) continue;
    const uint64_t ticks = parse_integer<uint64_t>(fields[4]).value_or(0) +
                           parse_integer<uint64_t>(fields[5]).value_or(0);
    idle_ns[*cpu] = static_cast<double>(ticks) * tick_ns;
  }
  return idle_ns;
}

}  // namespace pmuscope

#include "engine/idle_time.h"

#include <unistd.h>

#include "base/text.h"

namespace pmuscope {

std::map<int, CpuTimes> read_cpu_times(const HostPaths& paths) {
  const double tick_ns = 1e9 / static_cast<double>(::sysconf(_SC_CLK_TCK));
  const std::string stat = read_kernel_file(paths.procfs + "/stat").value_or("");
  std::map<int, CpuTimes> times;
  for (const std::string_view line : split(stat, '\n')) {
    if (!line.starts_with("cpu")) break;
    // cpuN user nice system idle iowait irq softirq ...
    const std::vector<std::string_view> fields = split(line, ' ');
    const auto cpu = parse_integer<int>(fields[0].substr(3));
    if (!cpu || fields.size() < 8) continue;
    const auto ns = [&](size_t field) {
      return static_cast<double>(parse_integer<uint64_t>(fields[field]).value_or(0)) * tick_ns;
    };
    times[*cpu] = {
        .idle = ns(4) + ns(5), .tasks = ns(1) + ns(2) + ns(3), .interrupts = ns(6) + ns(7)};
  }
  return times;
}

double idle_ns_between(const CpuTimes& before, const CpuTimes& after) {
  const double idle = after.idle - before.idle;
  if (idle <= 0) return idle;
  return idle + (after.interrupts - before.interrupts) * idle / (idle + after.tasks - before.tasks);
}

}  // namespace pmuscope

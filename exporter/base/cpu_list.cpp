#include "base/cpu_list.h"

#include <fmt/core.h>

#include <algorithm>
#include <bitset>
#include <iterator>

#include "base/error.h"
#include "base/text.h"

namespace pmuscope {

CpuList parse_cpu_list(std::string_view text) {
  constexpr unsigned kMaxCpus = 8192;  // the largest NR_CPUS
  std::string compact(text);
  std::replace(compact.begin(), compact.end(), ' ', ',');
  std::bitset<kMaxCpus> named;
  for (const std::string_view range : split(compact, ',')) {
    const size_t dash = range.find('-');
    const auto first = parse_integer<unsigned>(range.substr(0, dash));
    const auto last =
        dash == std::string_view::npos ? first : parse_integer<unsigned>(range.substr(dash + 1));
    if (!first || !last || *first > *last || *last >= kMaxCpus) {
      throw UsageError(fmt::format("'{}' is not a CPU or a range below {}; write a list like 0-3,8",
                                   range, kMaxCpus));
    }
    for (unsigned cpu = *first; cpu <= *last; ++cpu) named.set(cpu);
  }
  CpuList cpus;
  for (unsigned cpu = 0; cpu < kMaxCpus; ++cpu) {
    if (named[cpu]) cpus.push_back(static_cast<int>(cpu));
  }
  return cpus;
}

CpuList read_cpu_list(const std::string& path) {
  const std::string text = read_kernel_file(path).value_or("");
  // A list that no boot option set reads "(null)", padded on the left to the number of CPUs.
  return text.ends_with("(null)") ? CpuList{} : parse_cpu_list(text);
}

CpuList online_cpus(const HostPaths& paths) {
  const std::string path = paths.sysfs + "/devices/system/cpu/online";
  CpuList cpus = read_cpu_list(path);
  if (cpus.empty()) throw Error("cannot read " + path + "; mount sysfs or set --path.sysfs");
  return cpus;
}

CpuList without(const CpuList& cpus, const CpuList& excluded) {
  CpuList rest;
  std::set_difference(cpus.begin(), cpus.end(), excluded.begin(), excluded.end(),
                      std::back_inserter(rest));
  return rest;
}

}  // namespace pmuscope

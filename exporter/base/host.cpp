#include "base/host.h"

#include <algorithm>

#include "base/error.h"

namespace pmuscope {

CpuList Host::excluded_cpus() const {
  if (cpus_to_exclude) return *cpus_to_exclude;
  const CpuList isolated = read_cpu_list(paths.sysfs + "/devices/system/cpu/isolated");
  const CpuList tickless = read_cpu_list(paths.sysfs + "/devices/system/cpu/nohz_full");
  CpuList both;
  std::ranges::set_union(isolated, tickless, std::back_inserter(both));
  return both;
}

CpuList Host::included_cpus() const {
  CpuList cpus = without(online_cpus(paths), excluded_cpus());
  if (cpus.empty()) throw UsageError("every online CPU is excluded; shorten --cpus.exclude");
  return cpus;
}

}  // namespace pmuscope

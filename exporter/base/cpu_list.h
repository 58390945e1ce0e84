#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"

namespace pmuscope {

using CpuList = std::vector<int>;  // ascending, no repeats

// Reads the kernel's form, "0-11,13-15". Throws UsageError.
CpuList parse_cpu_list(std::string_view text);

// A list from a sysfs file; empty if the file is missing.
CpuList read_cpu_list(const std::string& path);

CpuList online_cpus(const HostPaths& paths);

CpuList without(const CpuList& cpus, const CpuList& excluded);

}  // namespace pmuscope

#pragma once

#include <optional>

#include "base/file.h"
#include "workloads/huge_page_facts.h"

namespace pmuscope {

// Nothing if the kernel has no transparent huge pages.
std::optional<HugePageHost> read_huge_page_host(const HostPaths& paths);

}  // namespace pmuscope

#include "counting/collectors/huge_pages/huge_page_host.h"

#include <fmt/core.h>

#include "base/text.h"

namespace pmuscope {
namespace {

// Returns the word in brackets from a file that holds, for example, "always [madvise] never".
std::string chosen_in(const std::string& file) {
  const std::string text = read_kernel_file(file).value_or("");
  const size_t open = text.find('[');
  return open == std::string::npos ? ""
                                   : valid_utf8(text.substr(open + 1, text.find(']') - open - 1));
}

// From Linux 6.8 each page size has its own settings, which may inherit the global ones.
HugePageHost::Mode mode_of(const HugePageHost& host, const char* name) {
  const std::string own =
      fmt::format("{}/hugepages-{}kB/{}", host.directory, host.page_bytes >> 10, name);
  const std::string all = fmt::format("{}/{}", host.directory, name);
  const std::string of_size = chosen_in(own);
  const std::string of_all = chosen_in(all);
  if (of_size.empty() || of_size == "inherit" || of_all == "deny") return {of_all, all};
  return {of_size, own};
}

}  // namespace

std::optional<HugePageHost> read_huge_page_host(const HostPaths& paths) {
  HugePageHost host{.directory = paths.sysfs + "/kernel/mm/transparent_hugepage"};
  const std::string size = read_kernel_file(host.directory + "/hpage_pmd_size").value_or("");
  host.page_bytes = parse_integer<uint64_t>(size).value_or(0);
  if (host.page_bytes == 0) return std::nullopt;
  host.enabled = mode_of(host, "enabled");
  host.shmem_enabled = mode_of(host, "shmem_enabled");
  host.defrag = chosen_in(host.directory + "/defrag");

  const std::string counts = read_kernel_file(paths.procfs + "/vmstat").value_or("");
  const auto count = [&](const char* key) { return number_after(counts, key).value_or(0); };
  host.faults = count("thp_fault_alloc");
  host.fallbacks = count("thp_fault_fallback");
  host.limit_fallbacks = count("thp_fault_fallback_charge");
  host.collapses = count("thp_collapse_alloc");
  host.splits = count("thp_split_pmd");
  return host;
}

}  // namespace pmuscope

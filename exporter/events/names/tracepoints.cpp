#include "events/names/tracepoints.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <fnmatch.h>
#include <unistd.h>

#include <cerrno>

#include "base/text.h"

namespace pmuscope {
namespace {

bool fits_pattern(const std::string& pattern, const std::string& name) {
  return ::fnmatch(pattern.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
}

FoundTracepoints search_tracefs(const std::string& events, const std::string& system_pattern,
                                const std::string& name_pattern) {
  FoundTracepoints result;
  std::vector<std::string> others;
  for (const std::string& system : directory_names(events)) {
    if (!fits_pattern(system_pattern, system)) continue;
    for (const std::string& name : directory_names(fmt::format("{}/{}", events, system))) {
      const std::string whole = fmt::format("{}:{}", system, name);
      if (!fits_pattern(name_pattern, name)) {
        others.push_back(whole);
        continue;
      }
      const auto id = read_kernel_file(fmt::format("{}/{}/{}/id", events, system, name));
      if (const auto number = parse_integer<uint64_t>(id.value_or(""))) {
        result.found.push_back({whole, *number});
      }
    }
  }
  if (!result.found.empty()) return result;
  const auto near = likely_intended(fmt::format("{}:{}", system_pattern, name_pattern), others);
  result.advice =
      "this kernel has no such tracepoint; " +
      (near ? fmt::format("did you mean '{}'?", *near) : events + " lists those it has");
  return result;
}

}  // namespace

FoundTracepoints find_tracepoints(const std::string& system, const std::string& name,
                                  const Machine& machine) {
  if (machine.sysfs.empty()) return {.advice = "a tracepoint is the kernel's; ask on the host"};
  const std::string usual = machine.sysfs + "/kernel/tracing";
  bool is_denied = false;
  for (const std::string& mount : {usual, machine.sysfs + "/kernel/debug/tracing"}) {
    const std::string events = mount + "/events";
    if (::faccessat(AT_FDCWD, events.c_str(), R_OK, AT_EACCESS) == 0) {
      return search_tracefs(events, system, name);
    }
    is_denied |= errno == EACCES && mount == usual;
  }
  if (is_denied) {
    return {.advice = usual + " is not readable; run as root, or add CAP_DAC_READ_SEARCH"};
  }
  return {
      .advice = fmt::format(
          "tracefs is not mounted; run `mount -t tracefs nodev {}` (Helm: tracefs.enabled=true)",
          usual)};
}

}  // namespace pmuscope

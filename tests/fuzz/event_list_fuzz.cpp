// Any event list is either refused as wrong usage or gives events with distinct, good stems.

#include <cstdlib>
#include <set>

#include "base/error.h"
#include "events/resolve.h"
#include "events/stem.h"
#include "model/stem.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace pmuscope;
  static const std::vector<Machine> machines = {
      machine_for_cpu("GenuineIntel-6-55"), machine_for_cpu("GenuineIntel-6-97"),
      machine_for_cpu("AuthenticAMD-25-11"), machine_for_cpu("0x410fd0c0"), Machine{}};
  const std::string_view list(reinterpret_cast<const char*>(data), size);
  try {
    std::set<std::string> stems;
    for (const ResolvedEvent& event : resolve_events(list, machines[size % machines.size()])) {
      if (!stems.insert(event.stem).second || event.stem != stem_of(event.stem)) std::abort();
      if (event.absent() && (event.reason.empty() || event.advice.empty())) std::abort();
    }
  } catch (const UsageError&) {
    return 0;
  }
  return 0;
}

// Any event list is either refused as wrong usage or gives events with distinct, good stems.

#include <set>

#include "base/error.h"
#include "events/names/resolve.h"
#include "events/plan/stem.h"
#include "fuzz/fuzz.h"

using namespace pmuscope;
using namespace pmuscope::test;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const std::vector<Machine> machines = {
      machine_for_cpu("GenuineIntel-6-55"), machine_for_cpu("GenuineIntel-6-97"),
      machine_for_cpu("AuthenticAMD-25-11"), machine_for_cpu("0x410fd0c0"), Machine{}};
  const std::string_view list = as_text(data, size);
  // Most inputs have an unknown name, and a suggestion compares it with thousands of others.
  const bool suggests = std::hash<std::string_view>()(list) % 4096 == 0;
  const auto resolve = suggests ? resolve_events : resolve_events_without_suggestion;
  try {
    std::set<std::string> stems;
    for (const ResolvedEvent& event : resolve(list, machines[size % machines.size()])) {
      require(stems.insert(event.stem).second && event.stem == stem_of(event.stem));
      require(!event.absent() || (!event.reason.empty() && !event.advice.empty()));
    }
  } catch (const UsageError& error) {
    require(*error.what() != '\0');
  }
  return 0;
}

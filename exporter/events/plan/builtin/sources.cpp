#include "events/plan/builtin/sources.h"

#include <algorithm>

#include "events/plan/builtin/cpu_time.h"
#include "events/plan/builtin/faults.h"
#include "events/plan/builtin/migrations.h"
#include "events/plan/builtin/shootdowns.h"
#include "events/plan/builtin/switches.h"
#include "events/plan/builtin/waits.h"

namespace pmuscope {

const std::vector<Source>& sources() {
  // clang-format off
  static const std::vector<Source> all = {
      cpu_time_source(),
      switches_source(),
      runqueue_wait_source(),
      preemptions_source(),
      system_time_source(),
      shootdowns_source(),
      page_faults_source(),
      minor_faults_source(),
      major_faults_source(),
      migrations_source(),
  };
  // clang-format on
  return all;
}

const Source* source_with_stem(std::string_view stem) {
  const auto found = std::ranges::find(sources(), stem, &Source::stem);
  return found == sources().end() ? nullptr : &*found;
}

}  // namespace pmuscope

#include "sources/sources.h"

#include <algorithm>

#include "sources/cpu_time.h"
#include "sources/faults.h"
#include "sources/migrations.h"
#include "sources/shootdowns.h"
#include "sources/switches.h"
#include "sources/waits.h"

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

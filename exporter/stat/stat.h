#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "engine/options.h"
#include "subject/subject.h"

namespace pmuscope {

constexpr const char* kStatEvents = "default,cpu-migrations";

struct StatOptions {
  Subject subject;
  std::string events = kStatEvents;
  std::optional<double> ops;
  size_t repeats = 1;
  size_t warm_ups = 0;
  std::optional<Duration> delay = Duration::zero();  // as in MeasuredPart
  std::string control;
  bool marked = false;
  bool json = false;
  std::string output;
};

// Counts, writes the report, and returns the status to exit with. Of `host` it takes the paths and
// the excluded CPUs. Throws UsageError or Error.
int run_stat(StatOptions options, EngineOptions host);

}  // namespace pmuscope

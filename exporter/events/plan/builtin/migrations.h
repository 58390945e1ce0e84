#pragma once

#include <linux/perf_event.h>

#include "events/plan/source.h"

namespace pmuscope {

inline Source migrations_source() {
  return {.name = "cpu-migrations",
          .aliases = {"migrations"},
          .stem = "cpu_migrations",
          .thread_counts = {ThreadCount::kMigrations},
          .perf_config = PERF_COUNT_SW_CPU_MIGRATIONS};
}

}  // namespace pmuscope

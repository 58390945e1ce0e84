#pragma once

#include <cstddef>
#include <cstdint>

#include "base/duration.h"
#include "cli/top/table.h"
#include "counting/engine/options.h"
#include "workloads/names.h"

namespace pmuscope {

constexpr size_t kMaxTopProcesses = 32'768;

struct TopOptions {
  TopView view;
  Duration interval = std::chrono::seconds(2);
  size_t iterations = SIZE_MAX;
  bool plain = false;
};

// If false, `top` prints one snapshot after another.
bool uses_full_screen(const TopOptions& options);

// Returns when the user quits, or after the iterations. Throws Error.
void run_top(const TopOptions& options, EngineOptions engine_options,
             const NameOptions& kubernetes);

}  // namespace pmuscope

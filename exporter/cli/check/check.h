#pragma once

#include <functional>
#include <string>

#include "counting/engine/options.h"

namespace pmuscope {

// Prints a line for each thing that serve needs, and returns the status to exit with. `listen`
// binds the port for a moment and returns its URL, or throws Error.
int run_check(const EngineOptions& options, const std::string& profiled_events,
              const std::function<std::string()>& listen, bool verify);

}  // namespace pmuscope

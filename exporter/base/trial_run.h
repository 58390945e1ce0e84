#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>

namespace pmuscope {

// What `work` returns, or nothing if it crashes or passes a limit. It runs in a child process and
// so has no other effect here: this is for library calls whose cost cannot be told from their
// input. Call it before any thread is made. Throws Error if there can be no child.
std::optional<std::string> result_within(size_t memory_bytes, std::chrono::seconds cpu_time,
                                         const std::function<std::string()>& work);

}  // namespace pmuscope

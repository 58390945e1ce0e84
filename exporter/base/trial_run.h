#pragma once

#include <chrono>
#include <cstddef>
#include <functional>

namespace pmuscope {

// Whether `work` returns true within the limits. It runs in a child process and so has no effect
// here: this is for library calls whose cost cannot be told from their input. Call it before any
// thread is made. Throws Error if there can be no child.
bool succeeds_within(size_t memory_bytes, std::chrono::seconds cpu_time,
                     const std::function<bool()>& work);

}  // namespace pmuscope

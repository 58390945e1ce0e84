#pragma once

#include <cstddef>

namespace pmuscope {

// Replaces `stderr` with a stream that a stuck reader cannot block, for libraries' writes as well
// as ours. A write waits for at most a second. If it times out, later writes join a backlog of 64
// KiB without waiting, and are dropped once the backlog is full. Call this before any thread is
// created.
void use_stderr_backlog();

// How many writes were dropped since the last call. Returns 0 until the backlog has drained.
size_t take_dropped_stderr_writes();

}  // namespace pmuscope

#pragma once

#include <cstddef>

namespace pmuscope {

// Makes `stderr` a stream that a stuck reader cannot block, for libraries' writes as well as ours.
// A write returns when it is done, or after a second. Later ones then join a backlog of 64 KiB
// without waiting, and are dropped once that is full. Call it before any thread is made.
void use_stderr_backlog();

// How many writes were dropped since the last call. 0 for as long as the backlog lasts.
size_t take_dropped_stderr_writes();

}  // namespace pmuscope

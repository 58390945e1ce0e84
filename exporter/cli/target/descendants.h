#pragma once

#include <sys/types.h>

#include <chrono>

namespace pmuscope {

// Makes this program the parent of its descendants' orphans, so that none gets out of reach.
void adopt_orphans();

// Waits for those of this program's children that have ended, but for `spared`.
void reap_orphans(pid_t spared);

// Sends SIGTERM to all of this program's descendants, and SIGKILL to those left after `grace`.
void end_descendants(std::chrono::milliseconds grace);

}  // namespace pmuscope

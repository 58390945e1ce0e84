#pragma once

#include <sys/types.h>

#include <chrono>

namespace pmuscope {

// Makes this process a subreaper, so that its orphaned descendants can still be found.
void adopt_orphans();

// Reaps this process's children that have ended, except `spared`.
void reap_orphans(pid_t spared);

// Sends SIGTERM to all of this process's descendants, and SIGKILL to those left after `grace`.
void end_descendants(std::chrono::milliseconds grace);

}  // namespace pmuscope

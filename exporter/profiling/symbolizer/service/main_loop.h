#pragma once

#include <vector>

#include "base/fd.h"

namespace pmuscope {

// The capabilities needed to symbolize other processes' code. The server itself holds none of them
// while it profiles.
std::vector<int> symbolizer_capabilities();

// The main loop of the symbolizer's process, pmuscope-reader. It reads samples from the ring, and
// sends batches of stacks to the server. It exits when the server closes the socket.
[[noreturn]] void run_symbolizer(Fd ring, Fd socket);

}  // namespace pmuscope

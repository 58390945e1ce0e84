#pragma once

#include <vector>

#include "base/fd.h"

namespace pmuscope {

// What naming other processes' code takes. The server holds none of them while it profiles.
std::vector<int> naming_capabilities();

// The life of the process that reads stacks. It ends when the server closes the socket.
[[noreturn]] void run_reader(Fd ring, Fd socket);

}  // namespace pmuscope

#pragma once

#include <string>

#include "base/fd.h"

namespace pmuscope {

// A non-blocking socket that listens on [HOST]:PORT. With no host it takes IPv4 and IPv6.
Fd listen_on(const std::string& address);

// "127.0.0.1:19468" or "[::]:19468".
std::string bound_address(const Fd& socket);

}  // namespace pmuscope

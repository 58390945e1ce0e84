#pragma once

#include <functional>
#include <string_view>

#include "web/server.h"

namespace pmuscope {

// Reads the value of an Accept-Encoding header.
bool accepts_gzip(std::string_view accept_encoding);

// Passes all that `produce` writes to `sink`, in pieces of 32 KiB. False if the client has gone.
bool stream_body(const std::function<void(const Sink&)>& produce, bool gzip, const Sink& sink);

}  // namespace pmuscope

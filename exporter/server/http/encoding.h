#pragma once

#include <functional>
#include <string_view>

#include "server/http/http.h"

namespace pmuscope {

// Reads the value of an Accept-Encoding header.
bool accepts_gzip(std::string_view accept_encoding);

// Passes all that `produce` writes to `sink`, in pieces of 32 KiB.
void stream_body(const std::function<void(const Sink&)>& produce, bool gzip, const Sink& sink);

}  // namespace pmuscope

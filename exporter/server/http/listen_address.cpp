#include "server/http/listen_address.h"

#include <fmt/core.h>

#include <cstdint>

#include "base/error.h"
#include "base/text.h"

namespace pmuscope {

ListenAddress parse_listen_address(const std::string& text) {
  const size_t colon = text.rfind(':');
  ListenAddress address{text, text.substr(0, colon), text.substr(colon + 1)};
  const bool bracketed = address.host.starts_with('[') && address.host.ends_with(']');
  if (bracketed) address.host = address.host.substr(1, address.host.size() - 2);
  if (colon == text.npos || !parse_integer<uint16_t>(address.port) ||
      address.host.find_first_of(bracketed ? "[]/ " : "[]/ :") != text.npos) {
    throw UsageError(fmt::format(
        "\"{}\" is not an address to listen on; write [HOST]:PORT with a port up to 65535, as in "
        ":19468, 127.0.0.1:19468 or [::1]:19468",
        printable(text)));
  }
  return address;
}

}  // namespace pmuscope

#pragma once

#include <string>

namespace pmuscope {

struct ListenAddress {
  std::string text;  // as the user wrote it
  std::string host;  // empty for every address of both families
  std::string port;
};

// Throws UsageError unless the text is [HOST]:PORT.
ListenAddress parse_listen_address(const std::string& text);

}  // namespace pmuscope

#pragma once

#include <string_view>

// Messages may hold untrusted text: each becomes one quoted, printable line on standard error.
namespace pmuscope::log {

// level is debug, info, warn or error; format is logfmt or json.
void configure(std::string_view level, std::string_view format);

// The same for a server, which must go on when nobody reads its log: see stderr_backlog.h.
void configure_for_server(std::string_view level, std::string_view format);

bool debug_enabled();
void debug(std::string_view message);
void info(std::string_view message);
void warn(std::string_view message);
void error(std::string_view message);

}  // namespace pmuscope::log

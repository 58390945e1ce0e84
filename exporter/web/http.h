#pragma once

#include <httplib.h>

#include <functional>
#include <string_view>

#include "web/connection.h"

namespace pmuscope {

using HttpHandler = std::function<void(const httplib::Request&, httplib::Response&)>;

// Answers requests until the connection ends. The handler sees only GET and HEAD without a body,
// and may set "Connection: close".
//
// httplib parses and formats, but its own socket loop is not used: that bounds neither a request's
// size nor its total time, and wakes every 10 ms for each idle connection.
void serve_http(Connection& connection, const HttpHandler& handler);

void reply_text(httplib::Response& response, int status, std::string_view text);

// A last response, for a client whose request is not parsed. Status is such as "400 Bad Request".
void refuse(Connection& connection, std::string_view status, std::string_view text);

}  // namespace pmuscope

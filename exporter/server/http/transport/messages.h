#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "server/http/http.h"
#include "server/http/transport/beast.h"

// Converts between the text of HTTP messages and the types in http.h.
namespace pmuscope::transport {

// Fills in `head`. Returns the error response if the request is refused.
std::optional<HttpResponse> parse_head(std::string_view text, RequestHead& head);

HttpRequest plain_request(const RequestHead& head, std::stop_token stop);

// Whether the client may send another request on this connection.
bool wants_keep_alive(const RequestHead& head);

// The head of a response, then its body unless the body is streamed or the request is HEAD.
std::string serialized(const HttpResponse& response, const RequestHead& request);

}  // namespace pmuscope::transport

#include "server/http/transport/messages.h"

#include <fmt/core.h>

#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/write.hpp>
#include <limits>
#include <sstream>

#include "base/text.h"
#include "server/http/client_limits.h"

namespace pmuscope::transport {

std::optional<HttpResponse> parse_head(std::string_view text, RequestHead& head) {
  for (const std::string_view line : split(text, '\n')) {
    if (line.size() < web_limits::kLineBytes) continue;
    return text_response(line.data() == text.data() ? 414 : 400,
                         fmt::format("A line may have {} bytes.", web_limits::kLineBytes));
  }
  http::request_parser<http::empty_body> parser;
  parser.header_limit(web_limits::kHeadBytes);
  parser.body_limit(std::numeric_limits<uint64_t>::max());  // any body is refused below
  error_code error;
  parser.put(asio::buffer(text), error);
  if (error) return text_response(400, "Not an HTTP/1.1 request: " + error.message());
  head = parser.release().base();
  if (head.method() != http::verb::get && head.method() != http::verb::head) {
    HttpResponse refusal = text_response(405, "Only GET and HEAD are served.");
    refusal.headers["Allow"] = "GET, HEAD";
    return refusal;
  }
  if (!parser.is_done() || head.count(http::field::transfer_encoding) > 0) {
    return text_response(413, "A request may have no body.");
  }
  return std::nullopt;
}

HttpRequest plain_request(const RequestHead& head, std::stop_token stop) {
  const auto view = [](beast::string_view text) {
    return std::string_view(text.data(), text.size());
  };
  HttpRequest request = request_for(view(head.target()));
  for (const auto& field : head) {
    request.headers.emplace(lower_case(view(field.name_string())), view(field.value()));
  }
  request.stop = std::move(stop);
  return request;
}

bool wants_keep_alive(const RequestHead& head) {
  return head.version() == kHttp11 &&
         !http::token_list(head[http::field::connection]).exists("close");
}

std::string serialized(const HttpResponse& response, const RequestHead& request) {
  http::response_header<> head;
  head.result(static_cast<unsigned>(response.status));
  head.set(http::field::content_type, response.content_type);
  for (const auto& [name, value] : response.headers) head.set(name, value);
  if (response.closes_connection) {
    head.set(http::field::connection, "close");
  } else {
    head.set(http::field::keep_alive, fmt::format("timeout={}", web_limits::kIdleTime.count()));
  }
  if (!response.stream) {
    head.set(http::field::content_length, std::to_string(response.body.size()));
  } else if (request.version() == kHttp11) {
    head.set(http::field::transfer_encoding, "chunked");
  }
  std::ostringstream text;
  text << head;
  if (!response.stream && request.method() != http::verb::head) text << response.body;
  return std::move(text).str();
}

}  // namespace pmuscope::transport

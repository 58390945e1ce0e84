#include "web/http.h"

#include <fmt/core.h>

#include <limits>

#include "base/text.h"
#include "web/client_limits.h"

namespace pmuscope {
namespace {

// Gives httplib one request's head, already read, and sends what it writes.
class HeadStream : public httplib::Stream {
 public:
  HeadStream(Connection& connection, std::string_view head)
      : connection_(connection), head_(head) {}

  bool is_readable() const override { return !head_.empty(); }
  bool is_writable() const override { return !connection_.interrupted(); }
  ssize_t read(char* data, size_t size) override {
    size = head_.copy(data, size);
    head_.remove_prefix(size);
    return static_cast<ssize_t>(size);
  }
  ssize_t write(const char* data, size_t size) override {
    failed_ = failed_ || !connection_.write({data, size});
    return failed_ ? -1 : static_cast<ssize_t>(size);
  }
  void get_remote_ip_and_port(std::string&, int&) const override {}
  void get_local_ip_and_port(std::string&, int&) const override {}
  socket_t socket() const override { return connection_.socket(); }

  bool failed() const { return failed_; }

 private:
  Connection& connection_;
  std::string_view head_;
  bool failed_ = false;
};

bool announces_body(const httplib::Request& request) {
  return request.has_header("Transfer-Encoding") ||
         request.get_header_value_count("Content-Length") > 1 ||
         (request.has_header("Content-Length") &&
          request.get_header_value("Content-Length") != "0");
}

class Responder : public httplib::Server {
 public:
  Responder(const Connection& connection, const HttpHandler& handler) {
    svr_sock_ = connection.socket();  // without one, httplib takes itself to be shutting down
    set_keep_alive_timeout(web_limits::kIdleTime.count());
    set_keep_alive_max_count(std::numeric_limits<int>::max());
    set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
      route(handler, const_cast<httplib::Request&>(request), response);
      return HandlerResponse::Handled;
    });
  }

  // Returns whether the connection may carry another request.
  bool respond(HeadStream& stream) {
    reusable_ = false;
    bool closed = false;
    const bool sent = process(*this, stream, closed,
                              [](httplib::Request& request) { request.headers.erase("Expect"); });
    return sent && reusable_ && !closed && !stream.failed();
  }

 private:
  // httplib takes how to send the response from the request's headers, so those are edited.
  void route(const HttpHandler& handler, httplib::Request& request, httplib::Response& response) {
    if (request.method != "GET" && request.method != "HEAD") {
      response.set_header("Allow", "GET, HEAD");
      reply_text(response, 405, "Only GET and HEAD are served.");
    } else if (announces_body(request)) {
      reply_text(response, 413, "A request may have no body.");
    } else {
      handler(request, response);
      reusable_ = response.headers.erase("Connection") == 0 && request.version == "HTTP/1.1";
    }
    request.headers.erase("Accept-Encoding");  // or it compresses again, with brotli if it may
    if (reusable_) return;
    request.headers.erase("Connection");
    request.set_header("Connection", "close");
  }

  // httplib 0.18 takes both ends' addresses as well.
  template <typename Self>
  static bool process(Self& self, HeadStream& stream, bool& closed,
                      const std::function<void(httplib::Request&)>& prepare) {
    if constexpr (requires { self.process_request(stream, false, closed, prepare); }) {
      return self.process_request(stream, false, closed, prepare);
    } else {
      return self.process_request(stream, "", 0, "", 0, false, closed, prepare);
    }
  }

  bool reusable_ = false;
};

// Reads up to the empty line. Returns the head's length, or 0 if there will be none.
size_t read_head(Connection& connection, std::string& input) {
  for (size_t scanned = 0;; ++scanned) {
    if (scanned == web_limits::kHeadBytes) {
      refuse(connection, "431 Request Header Fields Too Large",
             fmt::format("A request's head may have {} bytes.", web_limits::kHeadBytes));
      return 0;
    }
    if (scanned == input.size() && !connection.read(input)) return 0;
    const std::string_view head(input.data(), scanned + 1);
    if (head.ends_with("\n\r\n") || head.ends_with("\n\n")) return head.size();
  }
}

// No page has ranges, and httplib's recursive regex for a long one takes megabytes of stack.
std::string without_range(std::string_view head) {
  std::string kept;
  while (!head.empty()) {
    const std::string_view line = head.substr(0, head.find('\n') + 1);
    if (!lower_case(line).starts_with("range")) kept += line;
    head.remove_prefix(line.size());
  }
  return kept;
}

}  // namespace

void serve_http(Connection& connection, const HttpHandler& handler) {
  Responder responder(connection, handler);
  std::string input;
  while (const size_t length = read_head(connection, input)) {
    connection.allow(web_limits::kResponseTime);
    const std::string head = without_range({input.data(), length});
    HeadStream stream(connection, head);
    if (!responder.respond(stream)) return;
    input.erase(0, length);
    connection.allow(web_limits::kIdleTime);
    if (input.empty() && !connection.read(input)) return;
    connection.allow(web_limits::kRequestTime);
  }
}

void reply_text(httplib::Response& response, int status, std::string_view text) {
  response.status = status;
  response.set_content(std::string(text) + '\n', "text/plain; charset=utf-8");
}

void refuse(Connection& connection, std::string_view status, std::string_view text) {
  connection.write(
      fmt::format("HTTP/1.1 {}\r\nConnection: close\r\nContent-Type: text/plain; charset=utf-8\r\n"
                  "Content-Length: {}\r\n\r\n{}\n",
                  status, text.size() + 1, text));
}

}  // namespace pmuscope

#include "web/server.h"

#include <optional>

#include "web/client_limits.h"
#include "web/clients.h"
#include "web/config.h"
#include "web/listener.h"
#include "web/pages.h"

namespace pmuscope {

struct WebServer::State {
  explicit State(const WebOptions& options)
      : config_file(options.config_file), listener(listen_on(options.listen_address)) {}

  void serve(Connection& connection) {
    constexpr char kTlsHandshake = 22;
    connection.allow(web_limits::kRequestTime);
    char first = 0;
    if (!connection.peek(first)) return;
    const auto at_start = config_file.current();
    if (at_start->tls.has_value() != (first == kTlsHandshake)) {
      return refuse(connection, "400 Bad Request",
                    at_start->tls ? "This port speaks HTTPS." : "This port speaks plain HTTP.");
    }
    if (at_start->tls && !connection.start_tls(at_start->tls->openssl())) return;
    serve_http(connection, [&](const httplib::Request& request, httplib::Response& response) {
      const auto config = config_file.current();
      // A new handshake brings in new certificates and checks the client's against them.
      if (config->tls && config != at_start) response.set_header("Connection", "close");
      for (const auto& [name, value] : config->headers) response.set_header(name, value);
      if (is_health_check(request) || admits(*config, connection, request, response)) {
        pages->answer(connection, request, response);
      }
    });
  }

  // If not, fills in the response.
  bool admits(const WebConfig& config, const Connection& connection,
              const httplib::Request& request, httplib::Response& response) {
    using Verdict = PasswordCheck::Verdict;
    const Verdict verdict =
        config.users.empty()
            ? Verdict::kRight
            : passwords.check(config.users, request.get_header_value("Authorization"), connection);
    if (verdict == Verdict::kWrong) {
      response.set_header("WWW-Authenticate", "Basic realm=\"pmuscope\"");
      reply_text(response, 401, "A user name and password are needed.");
    } else if (verdict == Verdict::kBusy) {
      reply_text(response, 429, "Too many passwords to check; try again.");
    } else if (!requests.take(config.rate_limit)) {
      reply_text(response, 429, "Over the rate limit; try again.");
    } else {
      return true;
    }
    return false;
  }

  WebConfigFile config_file;
  Fd listener;
  PasswordCheck passwords;
  TokenBucket requests;
  std::optional<Pages> pages;
  std::optional<Clients> clients;  // last, so that its threads end before the rest goes
};

WebServer::WebServer(const WebOptions& options) : state_(std::make_unique<State>(options)) {}

WebServer::~WebServer() = default;

std::string WebServer::url() const {
  return (state_->config_file.current()->tls ? "https://" : "http://") +
         bound_address(state_->listener);
}

void WebServer::start(Routes routes) {
  state_->pages.emplace(std::move(routes));
  state_->clients.emplace(state_->listener,
                          [state = state_.get()](Connection& client) { state->serve(client); });
}

}  // namespace pmuscope

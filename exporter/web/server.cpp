#include "web/server.h"

#include <optional>

#include "base/error.h"
#include "web/client_limits.h"
#include "web/clients.h"
#include "web/listener.h"
#include "web/pages.h"

namespace pmuscope {

struct WebServer::State {
  void serve(Connection& connection) {
    connection.allow(web_limits::kRequestTime);
    serve_http(connection, [&](const httplib::Request& request, httplib::Response& response) {
      pages->answer(connection, request, response);
    });
  }

  Fd listener;
  std::optional<Pages> pages;
  std::optional<Clients> clients;  // last, so that its threads end before the rest goes
};

WebServer::WebServer(const WebOptions& options) : state_(std::make_unique<State>()) {
  if (!options.config_file.empty()) throw UsageError("--web.config.file is not supported");
  state_->listener = listen_on(options.listen_address);
}

WebServer::~WebServer() = default;

std::string WebServer::url() const { return "http://" + bound_address(state_->listener); }

void WebServer::start(Routes routes) {
  state_->pages.emplace(std::move(routes));
  state_->clients.emplace(state_->listener,
                          [state = state_.get()](Connection& client) { state->serve(client); });
}

}  // namespace pmuscope

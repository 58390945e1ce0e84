#pragma once

#include <memory>
#include <span>
#include <string>

#include "server/http/routes.h"

namespace pmuscope {

struct WebOptions {
  std::string listen_address = ":19468";
  std::string config_file;            // exporter-toolkit's format; empty for plain HTTP
  bool allows_remote_stacks = false;  // also for clients that are not authenticated
};

// Serves the routes to the clients that the web config admits.
class WebServer {
 public:
  // Reads the config file and binds, but starts no thread.
  // Throws UsageError for a bad address or file, and Error if the address cannot be bound.
  explicit WebServer(const WebOptions& options);
  ~WebServer();  // stops promptly, whatever the clients do

  // Where it listens, with the real port if 0 was asked for: "http://127.0.0.1:19468".
  std::string url() const;

  void start(Backend backend, std::span<const Route> routes = all_routes());

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pmuscope

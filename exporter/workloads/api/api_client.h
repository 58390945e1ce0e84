#pragma once

#include <functional>
#include <map>
#include <stop_token>
#include <string>
#include <string_view>
#include <variant>

#include "base/duration.h"
#include "base/error.h"

namespace pmuscope {

struct ApiServer {
  std::string host;
  std::string port;
  std::string service_account_dir;  // holds token and ca.crt
};

// The Unix socket of Docker's API, which Podman also serves.
struct EngineSocket {
  std::string path;
};

// The server answered with something other than success.
class ApiRefusal : public Error {
 public:
  ApiRefusal(int http_status, std::string_view message, Duration wait = {});

  int status;
  Duration retry_after;
};

// Makes each request on a new connection. A request to the Kubernetes API server uses TLS, and
// reads the token and the CA from disk again, since both can be rotated.
class ApiClient {
 public:
  using Query = std::multimap<std::string, std::string>;
  using Receiver = std::function<void(std::string_view)>;

  // Once `stop` is signalled, the request in progress and all later ones fail.
  explicit ApiClient(std::variant<ApiServer, EngineSocket> server, std::stop_token stop = {})
      : server_(std::move(server)), stop_(std::move(stop)) {}

  // Calls `receive` with each piece of the body as it arrives. Throws Error, also if no byte
  // arrives for `idle_timeout`.
  void get(const std::string& path, const Query& query, Duration idle_timeout,
           const Receiver& receive) const;

 private:
  const std::variant<ApiServer, EngineSocket> server_;
  const std::stop_token stop_;
};

}  // namespace pmuscope

#pragma once

#include <functional>
#include <map>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/duration.h"
#include "base/error.h"

namespace pmuscope {

struct ApiServer {
  std::string host;
  std::string port;
  std::string service_account_dir;  // holds token and ca.crt
};

// The API server answered with something other than success.
class ApiRefusal : public Error {
 public:
  ApiRefusal(int http_status, std::string_view message, Duration wait = {});

  int status;
  Duration retry_after;
};

// Makes requests of the Kubernetes API server, one at a time, each on a new TLS connection with
// the token and CA that are on disk at that moment.
class ApiClient {
 public:
  using Query = std::multimap<std::string, std::string>;

  // Once `stop` is signalled, the request in progress and all later ones fail.
  explicit ApiClient(ApiServer server, std::stop_token stop = {})
      : server_(std::move(server)), stop_(std::move(stop)) {}

  // Passes on the body as it arrives. Throws Error, also after `silence` without a byte.
  void get(const std::string& path, const Query& query, Duration silence,
           const std::function<void(std::string_view)>& receive) const;

 private:
  const ApiServer server_;
  const std::stop_token stop_;
};

}  // namespace pmuscope

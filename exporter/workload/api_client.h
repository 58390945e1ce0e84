#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "base/duration.h"
#include "base/error.h"
#include "base/fd.h"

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
//
// httplib speaks HTTP here but does not own the socket: its own client cannot be stopped while it
// connects, and has other rules than OpenSSL for matching a certificate to a host.
class ApiClient {
 public:
  using Query = std::multimap<std::string, std::string>;

  explicit ApiClient(ApiServer server) : server_(std::move(server)) {}

  // Passes on the body as it arrives. Throws Error, also after `silence` without a byte.
  void get(const std::string& path, const Query& query, Duration silence,
           const std::function<void(std::string_view)>& receive);

  // Makes the request in progress fail. Any thread may call it.
  void interrupt();

 private:
  void connect();
  void replace_socket(Fd socket);

  const ApiServer server_;
  std::mutex mutex_;  // held to change socket_, and by other threads to use it
  Fd socket_;
};

}  // namespace pmuscope

#pragma once

#include <openssl/types.h>

#include <functional>
#include <memory>
#include <string>

#include "server/http/connection.h"
#include "server/http/http.h"
#include "server/http/listen_address.h"

namespace pmuscope {

// HTTP/1.1, plain or over TLS, within the limits of client_limits.h. One thread runs every socket.
// A request has a thread of its own while it is answered, so an answer may block.
class HttpServer {
 public:
  // How one connection is served. It is kept until the connection ends.
  struct Service {
    SSL_CTX* tls = nullptr;  // null for plain HTTP
    std::function<HttpResponse(const HttpRequest&, Connection&)> answer;
  };

  // Binds, but starts no thread. Throws Error.
  explicit HttpServer(const ListenAddress& address);
  ~HttpServer();  // closes every connection, and waits for the answers in progress

  // "127.0.0.1:19468" or "[::]:19468".
  std::string address() const;

  // `service` is called for each connection, when its first byte comes.
  void start(std::function<Service()> service);

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace pmuscope

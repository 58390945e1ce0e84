#pragma once

#include <functional>
#include <set>

#include "server/http/connection.h"
#include "server/http/transport/beast.h"
#include "server/http/transport/http_server.h"

namespace pmuscope::transport {

// A connection as the listener sees it.
class OpenConnection : public Connection {
 public:
  // Closes the socket at once. Only the sockets' thread may call this.
  virtual void close() = 0;
};

// Serves requests on an accepted socket. The connection is in `open_sessions` until it closes.
// Both references must outlive the connection.
void start_session(TcpStream::socket_type socket, std::set<OpenConnection*>& open_sessions,
                   const std::function<HttpServer::Service()>& service);

}  // namespace pmuscope::transport

#pragma once

#include "server/http/connection.h"
#include "server/http/http.h"

namespace pmuscope {

// Whether the request comes from this host or through a tunnel that ends here. False if a header
// shows that a proxy forwarded the request.
bool is_local_client(const Peer& peer, const HttpRequest& request);

}  // namespace pmuscope

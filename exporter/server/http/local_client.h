#pragma once

#include "server/http/connection.h"
#include "server/http/http.h"

namespace pmuscope {

// Whether the request comes from this host or through a tunnel that ends here, and not from a proxy
// that says it speaks for another.
bool is_local_client(const Peer& peer, const HttpRequest& request);

}  // namespace pmuscope

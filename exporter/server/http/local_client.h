#pragma once

#include <algorithm>

#include "base/text.h"
#include "server/http/connection.h"
#include "server/http/http.h"

namespace pmuscope {

inline bool is_forwarding_header(std::string_view name) {
  return name.starts_with("x-forwarded") || name.starts_with("x-envoy-") ||
         name.starts_with("l5d-") ||
         is_one_of(
             "forwarded forwarded-for via x-real-ip x-client-ip x-cluster-client-ip "
             "x-original-forwarded-for true-client-ip cf-connecting-ip",
             name);
}

// Whether the request comes from this host or through a tunnel that ends here. False if a header
// shows that a proxy forwarded the request.
inline bool is_local_client(const Peer& peer, const HttpRequest& request) {
  // A service mesh's sidecar passes remote clients on from other addresses in 127.0.0.0/8.
  return (peer.address == "127.0.0.1" || peer.address == "::1") &&
         std::ranges::none_of(request.headers, [](const auto& header) {
           return is_forwarding_header(header.first);
         });
}

}  // namespace pmuscope

#include "server/http/local_client.h"

#include <algorithm>

#include "base/text.h"

namespace pmuscope {
namespace {

bool is_forwarding_header(std::string_view name) {
  return name.starts_with("x-forwarded") || name.starts_with("x-envoy-") ||
         name.starts_with("l5d-") ||
         is_one_of(
             "forwarded forwarded-for via x-real-ip x-client-ip x-cluster-client-ip "
             "x-original-forwarded-for true-client-ip cf-connecting-ip",
             name);
}

}  // namespace

bool is_local_client(const Peer& peer, const HttpRequest& request) {
  // A service mesh's sidecar passes remote clients on from other addresses in 127.0.0.0/8.
  return (peer.address == "127.0.0.1" || peer.address == "::1") &&
         std::ranges::none_of(request.headers, [](const auto& header) {
           return is_forwarding_header(header.first);
         });
}

}  // namespace pmuscope

#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "server/http/http.h"

namespace pmuscope {

struct Exposition {
  std::function<void(const Sink&)> write;
  std::function<void()> sent = [] {};  // called if all was sent to a client that is still there
  std::function<void(const Sink&)> write_protobuf;  // the same metrics; `write` gives text
};

// What routes may ask of the rest of the exporter. Any thread may call these.
struct Backend {
  std::function<Exposition()> metrics;  // collects
  std::function<bool()> healthy;
  std::string version;
  // These are empty unless profiling is on.
  std::function<HttpResponse(const HttpRequest&)> pprof;
  std::function<HttpResponse(const HttpRequest&)> flame_graph;
};

struct Route {
  std::string_view path;

  // Runs on the request's own thread, so it may block until `request.stop` is signalled. An
  // exception becomes a 500 response. A streamed body is compressed if the client accepts gzip.
  HttpResponse (*answer)(const HttpRequest& request, const Backend& backend);

  std::string_view link;      // its name on the landing page; empty for none
  bool is_probe = false;      // needs no password, and is outside the rate limit
  bool is_scrape = false;     // holds a scrape slot until the response is sent
  bool shows_stacks = false;  // is only for local and authenticated clients, by default
};

// Every path that the exporter serves.
std::span<const Route> all_routes();

}  // namespace pmuscope

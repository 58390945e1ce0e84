#include "server/http/routes.h"

#include <fmt/core.h>

#include "server/http/negotiation.h"

namespace pmuscope {
namespace {

HttpResponse answer_metrics(const HttpRequest& request, const Backend& backend) {
  constexpr const char* kText = "text/plain; version=0.0.4; charset=utf-8";
  constexpr const char* kProtobuf =
      "application/vnd.google.protobuf; proto=io.prometheus.client.MetricFamily; "
      "encoding=delimited";
  Exposition exposition = backend.metrics();
  const bool protobuf = exposition.write_protobuf && prefers_protobuf(request.header("accept"));
  return {.content_type = protobuf ? kProtobuf : kText,
          .stream = std::move(protobuf ? exposition.write_protobuf : exposition.write),
          .sent = std::move(exposition.sent),
          .headers = {{"Vary", "Accept"}}};
}

HttpResponse answer_health(const HttpRequest&, const Backend& backend) {
  return backend.healthy() ? text_response(200, "OK")
                           : text_response(503, "Not counting; see the log.");
}

template <auto kAnswer>
HttpResponse answer_profile(const HttpRequest& request, const Backend& backend) {
  return backend.*kAnswer
             ? (backend.*kAnswer)(request)
             : text_response(404, "Profiling is off; start the exporter with --profile.");
}

HttpResponse answer_landing_page(const HttpRequest&, const Backend& backend) {
  constexpr std::string_view kPage = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>pmuscope</title>
<body style="font-family: system-ui, sans-serif; margin: 2em">
<h1>pmuscope</h1>
<p>Always-on <code>perf stat</code> for every container and process. Version {}.</p>
<ul>
{}</ul>
</body>
</html>
)";
  // The links are relative, so that they work behind a proxy that adds a prefix.
  std::string links;
  for (const Route& route : all_routes()) {
    if (route.link.empty() || (route.shows_stacks && !backend.flame_graph)) continue;
    links += fmt::format("<li><a href=\"{}\">{}</a></li>\n", route.path.substr(1), route.link);
  }
  return {.content_type = "text/html; charset=utf-8",
          .body = fmt::format(kPage, backend.version, links)};
}

constexpr Route kRoutes[] = {
    {.path = "/", .answer = answer_landing_page},
    {.path = "/metrics", .answer = answer_metrics, .link = "Metrics", .is_scrape = true},
    {.path = "/debug/flamegraph",
     .answer = answer_profile<&Backend::flame_graph>,
     .link = "Flame graph",
     .shows_stacks = true},
    {.path = "/debug/pprof/profile",
     .answer = answer_profile<&Backend::pprof>,
     .shows_stacks = true},
    {.path = "/-/healthy", .answer = answer_health, .link = "Health", .is_probe = true},
    {.path = "/-/ready", .answer = answer_health, .link = "Readiness", .is_probe = true},
};

}  // namespace

std::span<const Route> all_routes() { return kRoutes; }

}  // namespace pmuscope

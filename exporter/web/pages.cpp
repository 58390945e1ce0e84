#include "web/pages.h"

#include <fmt/core.h>

#include "base/log.h"
#include "base/text.h"
#include "web/encoding.h"

namespace pmuscope {
namespace {

constexpr const char* kExpositionType = "text/plain; version=0.0.4; charset=utf-8";

// The links are relative, so that they work behind a proxy that adds a prefix.
constexpr std::string_view kLandingPage = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>pmuscope</title>
<body style="font-family: system-ui, sans-serif; margin: 2em">
<h1>pmuscope</h1>
<p>Always-on <code>perf stat</code> for every container and process. Version {}.</p>
<ul>
<li><a href="metrics">Metrics</a></li>
<li><a href="-/healthy">Health</a></li>
<li><a href="-/ready">Readiness</a></li>
</ul>
</body>
</html>
)";

}  // namespace

bool is_health_check(const httplib::Request& request) {
  return request.path == "/-/healthy" || request.path == "/-/ready";
}

void Pages::answer(Connection& connection, const httplib::Request& request,
                   httplib::Response& response) {
  if (request.path == "/metrics") {
    scrape(connection, request, response);
  } else if (is_health_check(request)) {
    const bool healthy = routes_.healthy();
    reply_text(response, healthy ? 200 : 503, healthy ? "OK" : "Not counting; see the log.");
  } else if (request.path == "/") {
    response.status = 200;
    response.set_content(fmt::format(kLandingPage, routes_.version), "text/html; charset=utf-8");
  } else {
    reply_text(response, 404, "Not found. The metrics are at /metrics.");
  }
}

void Pages::scrape(Connection& connection, const httplib::Request& request,
                   httplib::Response& response) {
  const ScrapeSlots::Slot slot = slots_.take(connection);
  if (!slot) return reply_text(response, 503, "Too many scrapes at once; try again.");
  Exposition exposition;
  try {
    exposition = routes_.metrics();
  } catch (const std::exception& error) {
    log::error(std::string("a scrape failed: ") + error.what());
    return reply_text(response, 500, printable(error.what()));
  }

  const bool gzip = accepts_gzip(request.get_header_value("Accept-Encoding"));
  response.status = 200;
  response.set_header("Vary", "Accept-Encoding");
  if (gzip) response.set_header("Content-Encoding", "gzip");
  // After a failure the last chunk is withheld, so the client cannot take a part for the whole.
  auto provider = [slot, gzip, &connection, body = std::move(exposition)](size_t,
                                                                          httplib::DataSink& sink) {
    const bool sent = stream_body(body.write, gzip, [&](std::string_view piece) {
      return sink.write(piece.data(), piece.size());
    });
    // A small response fits in the socket's buffer even if nobody is left to read it.
    if (sent && !connection.was_reset()) body.sent();
    if (sent) sink.done();
    return sent;
  };
  if (request.version == "HTTP/1.0") {
    response.set_content_provider(kExpositionType, std::move(provider));
  } else {
    response.set_chunked_content_provider(kExpositionType, std::move(provider));
  }
}

}  // namespace pmuscope

#include "server/pages/profile_pages.h"

#include <fmt/core.h>

#include "server/http/client_limits.h"

namespace pmuscope {

HttpResponse ProfilePages::answer(const HttpRequest& request, Profiler::Format format) {
  const std::shared_ptr<void> counted(nullptr, [this](void*) { --requests_; });
  if (++requests_ > web_limits::kProfiles) {
    HttpResponse busy = text_response(
        429,
        fmt::format("{} requests for profiles are being answered; try again when one has ended",
                    web_limits::kProfiles));
    busy.headers["Retry-After"] = "5";
    return busy;
  }
  try {
    std::string body = profiler_.query(request.query, format, request.stop);
    if (format == Profiler::Format::kPprof)
      return {.content_type = "application/octet-stream", .body = std::move(body)};
    return {.content_type = "text/html; charset=utf-8",
            .stream = [page = std::move(body)](const Sink& sink) { sink(page); }};
  } catch (const Refusal& refusal) {
    HttpResponse response = text_response(refusal.status, refusal.what());
    response.headers["X-Go-Pprof"] = "1";  // makes pprof show the reason
    return response;
  }
}

}  // namespace pmuscope

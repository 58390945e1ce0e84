#include "server/http/routes.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "server/http/local_client.h"
#include "server/http/negotiation.h"

namespace pmuscope::test {
namespace {

// What the table answers to a target, with no server.
HttpResponse ask(std::string_view target, const Backend& backend) {
  const HttpRequest request = request_for(target);
  const auto route = std::ranges::find(all_routes(), request.path, &Route::path);
  return route == all_routes().end() ? text_response(404, "") : route->answer(request, backend);
}

TEST(Routes, EachPathIsListedOnceAndOnlyHealthChecksGoWithoutAPassword) {
  for (const Route& route : all_routes()) {
    EXPECT_EQ(std::ranges::count(all_routes(), route.path, &Route::path), 1) << route.path;
    EXPECT_EQ(route.is_probe, route.path == "/-/healthy" || route.path == "/-/ready") << route.path;
  }
}

TEST(Routes, AllUnderDebugAreGuardedAsStacks) {
  for (const Route& route : all_routes())
    EXPECT_EQ(route.shows_stacks, route.path.starts_with("/debug/")) << route.path;
}

TEST(LocalClient, IsExactlyLoopbackWithNoForwardingHeader) {
  for (const char* address : {"127.0.0.1", "::1"}) {
    EXPECT_TRUE(is_local_client({address}, {.headers = {{"host", "localhost"}}})) << address;
    for (const char* name : {"forwarded", "x-forwarded-for", "x-forwarded-proto", "x-real-ip",
                             "via", "x-envoy-internal", "l5d-client-id"}) {
      EXPECT_FALSE(is_local_client({address}, {.headers = {{name, ""}}})) << name;
    }
  }
  for (const char* address : {"", "127.0.0.6", "127.0.0.10", "::6", "192.0.2.1"})
    EXPECT_FALSE(is_local_client({address}, {.headers = {{"host", "localhost"}}})) << address;
}

TEST(Routes, TheLandingPageHasRelativeLinks) {
  const std::string page = ask("/", {.version = "1.2.3"}).body;
  for (const char* part : {"1.2.3", "href=\"metrics\"", "href=\"-/healthy\"", "href=\"-/ready\""}) {
    EXPECT_THAT(page, testing::HasSubstr(part));
  }
}

TEST(Routes, ProtobufGoesOnlyToAClientThatPrefersIt) {
  const std::string protobuf =
      "application/vnd.google.protobuf;proto=io.prometheus.client.MetricFamily;encoding=delimited";
  EXPECT_TRUE(prefers_protobuf(protobuf));
  EXPECT_TRUE(prefers_protobuf(protobuf + ";q=0.6,text/plain;version=0.0.4;q=0.2,*/*;q=0.1"));
  EXPECT_FALSE(prefers_protobuf("text/plain;version=0.0.4;q=0.5, " + protobuf + ";q=0.4"));
  EXPECT_FALSE(prefers_protobuf(protobuf + ";q=0"));
  EXPECT_FALSE(prefers_protobuf("application/vnd.google.protobuf;encoding=text"));
  EXPECT_FALSE(prefers_protobuf("*/*"));
  EXPECT_FALSE(prefers_protobuf(""));
}

TEST(Routes, HealthFollowsTheBackend) {
  EXPECT_EQ(ask("/-/healthy", {.healthy = [] { return true; }}).status, 200);
  EXPECT_EQ(ask("/-/healthy", {.healthy = [] { return false; }}).status, 503);
}

}  // namespace
}  // namespace pmuscope::test

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <cstdlib>
#include <filesystem>
#include <set>

#include "mock_api_server.h"
#include "pod_json.h"
#include "support/host/temp_dir.h"
#include "workloads/api/api_client.h"
#include "workloads/api/backoff.h"
#include "workloads/names.h"

namespace pmuscope::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

std::string pod_list(const std::vector<Json>& pods, const std::string& version,
                     const std::string& next = "") {
  return Json{{"metadata", {{"resourceVersion", version}, {"continue", next}}}, {"items", pods}}
      .dump();
}

class PodWatcherTest : public testing::Test {
 protected:
  PodWatcherTest() {
    ::setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1", 1);
    ::setenv("KUBERNETES_SERVICE_PORT", std::to_string(api.port()).c_str(), 1);
    account.write("ca.crt", authority.pem());
    account.write("token", "first\n");
  }

  void start() {
    directory.emplace(NameOptions{.node_name = "node-1", .service_account_dir = account.path()});
  }

  // Lists pod 1 at version 10 and takes the watch's request.
  httplib::Request start_watching() {
    start();
    api.next_request();
    api.answer({pod_list({pod_json(1)}, "10")});
    return api.next_request();
  }

  std::string pod_name(int number) { return directory->names(container_path(number, number)).pod; }

  std::string failure_of_get(const MockApiServer& server) {
    try {
      ApiClient(ApiServer{"127.0.0.1", std::to_string(server.port()), account.path()})
          .get("/api/v1/pods", {}, 1min, [](std::string_view) {});
    } catch (const Error& error) {
      return error.what();
    }
    return "none";
  }

  const Certificate authority{"cluster"};
  const TempDir account;
  MockApiServer api{Certificate("api", "IP:127.0.0.1", &authority)};
  std::optional<NameDirectory> directory;
};

TEST_F(PodWatcherTest, ListsInPagesThenWatches) {
  start();
  httplib::Request request = api.next_request();
  EXPECT_EQ(request.get_param_value("fieldSelector"), "spec.nodeName=node-1");
  EXPECT_EQ(request.get_param_value("resourceVersion"), "0");
  EXPECT_TRUE(request.has_param("limit"));
  EXPECT_EQ(directory->names(container_path(1, 1)).pod_uid, pod_uid(1)) << "while the server waits";

  const std::string token = "a+b/c=&" + std::string(600, 'x');
  api.answer({pod_list({pod_json(1)}, "10", token)});
  request = api.next_request();
  EXPECT_EQ(request.get_param_value("continue"), token);
  EXPECT_FALSE(request.has_param("resourceVersion"));

  api.answer({pod_list({pod_json(2)}, "10")});
  request = api.next_request();
  EXPECT_EQ(request.get_param_value("watch"), "true");
  EXPECT_EQ(request.get_param_value("resourceVersion"), "10");
  EXPECT_EQ(request.get_param_value("fieldSelector"), "spec.nodeName=node-1");
  EXPECT_EQ(pod_name(1) + pod_name(2), "pod-1pod-2");
}

TEST_F(PodWatcherTest, AListThatIsTooLargeIsAskedForInPages) {
  start();
  EXPECT_EQ(api.next_request().get_param_value("resourceVersion"), "0");
  for (const char* limit : {"100", "10"}) {
    api.answer({std::string(33 << 20, ' ')});
    const httplib::Request request = api.next_request();
    EXPECT_FALSE(request.has_param("resourceVersion")) << "the cache ignores the limit";
    EXPECT_EQ(request.get_param_value("limit"), limit);
  }
  api.answer({pod_list({pod_json(1)}, "10")});
  EXPECT_EQ(api.next_request().get_param_value("watch"), "true");
  EXPECT_EQ(pod_name(1), "pod-1");
}

TEST_F(PodWatcherTest, FinishedPodsGiveWayToRunningOnes) {
  std::vector<Json> pods{pod_json(1)};
  for (int number = 100; number < 4200; ++number) {
    pods.push_back({{"metadata", {{"name", "done"}, {"uid", pod_uid(number)}}},
                    {"status", {{"phase", number % 2 == 0 ? "Succeeded" : "Failed"}}}});
  }
  pods.push_back(pod_json(2));
  start();
  api.next_request();
  api.answer({pod_list(pods, "10")});
  api.next_request();
  api.answer({event_line("ADDED", pod_json(3))});
  api.next_request();
  EXPECT_EQ(pod_name(1) + pod_name(2) + pod_name(3), "pod-1pod-2pod-3");
}

TEST_F(PodWatcherTest, WatchesDifferInLength) {
  std::set<int> lengths;
  for (int node = 0; node < 6; ++node) {
    lengths.insert(std::stoi(start_watching().get_param_value("timeoutSeconds")));
    directory.reset();
    api.answer({});
    api.wait_until_answered();
  }
  EXPECT_GT(lengths.size(), 1U);
  EXPECT_THAT(lengths, testing::Each(testing::AllOf(testing::Ge(300), testing::Le(600))));
}

TEST_F(PodWatcherTest, EventsTakeEffectWhileTheWatchIsOpen) {
  start_watching();
  const uint64_t version = directory->version();
  api.answer({.body = event_line("DELETED", pod_json(1)) + event_line("ADDED", pod_json(11)),
              .stays_open = true});
  for (const Time end = Clock::now() + 1min; pod_name(11).empty() && Clock::now() < end;) {
    std::this_thread::sleep_for(1ms);
  }
  EXPECT_EQ(pod_name(11), "pod-11");
  EXPECT_EQ(pod_name(1), "pod-1");
  EXPECT_NE(directory->version(), version);
}

TEST_F(PodWatcherTest, ResumesFromTheLastWholeEventOrBookmark) {
  EXPECT_EQ(start_watching().get_param_value("allowWatchBookmarks"), "true");
  api.answer({event_line("ADDED", pod_json(11)) + event_line("ADDED", pod_json(12)).substr(0, 99)});
  EXPECT_EQ(api.next_request().get_param_value("resourceVersion"), "11");
  api.answer({event_line("BOOKMARK", {{"metadata", {{"resourceVersion", "50"}}}})});
  EXPECT_EQ(api.next_request().get_param_value("resourceVersion"), "50");
}

TEST_F(PodWatcherTest, ListsAgainWhenTheWatchCannotGoOn) {
  for (const MockApiServer::Answer& answer : std::vector<MockApiServer::Answer>{
           {.status = 410},
           {event_line("ERROR", {{"kind", "Status"}, {"status", "Failure"}, {"code", 410}})},
           {"not JSON\n"},
           {std::string(9 << 20, 'x')}}) {
    start_watching();
    api.answer(answer);
    const httplib::Request request = api.next_request();
    EXPECT_FALSE(request.has_param("watch"));
    EXPECT_FALSE(request.has_param("resourceVersion")) << "the cache's version led nowhere";
    api.answer({pod_list({pod_json(2)}, "90")});
    EXPECT_EQ(api.next_request().get_param_value("resourceVersion"), "90");
    EXPECT_EQ(pod_name(1) + pod_name(2), "pod-1pod-2");
    directory.reset();
    api.answer({});
    api.wait_until_answered();
  }
}

TEST_F(PodWatcherTest, StartsTheListOverWhenItsTokenExpires) {
  start();
  api.next_request();
  api.answer({pod_list({pod_json(1)}, "10", "next")});
  api.next_request();
  api.answer({.status = 410});
  const httplib::Request request = api.next_request();
  EXPECT_FALSE(request.has_param("continue") || request.has_param("watch"));
}

TEST_F(PodWatcherTest, RereadsTheToken) {
  EXPECT_EQ(start_watching().get_header_value("Authorization"), "Bearer first");
  account.write("token", "second");
  api.answer({.status = 401});
  const httplib::Request request = api.next_request();
  EXPECT_EQ(request.get_header_value("Authorization"), "Bearer second");
  EXPECT_EQ(request.get_param_value("resourceVersion"), "10");
}

TEST_F(PodWatcherTest, WaitsAfterFailures) {
  start_watching();
  const auto pause_after = [&](const MockApiServer::Answer& answer) {
    const Time before = Clock::now();
    api.answer(answer);
    api.next_request();
    return Clock::now() - before;
  };
  EXPECT_GE(pause_after({.status = 429, .retry_after = "1"}), 1s);
  EXPECT_GE(pause_after({.status = 500}), Backoff::kFirst);
  EXPECT_EQ(pod_name(1), "pod-1");
}

TEST_F(PodWatcherTest, SendsNothingToAnUntrustedServer) {
  const Certificate other_ca("other_ca");
  for (const Certificate& identity : {Certificate("api", "IP:127.0.0.1", &other_ca),
                                      Certificate("127.0.0.1", "IP:127.0.0.2", &authority)}) {
    MockApiServer impostor(identity);
    impostor.answer({});
    EXPECT_THAT(failure_of_get(impostor), HasSubstr("certificate is not trusted"));
    EXPECT_FALSE(impostor.has_request());
  }
  account.write("ca.crt", "");
  EXPECT_THAT(failure_of_get(api), HasSubstr("ca.crt holds no certificate"));
}

TEST_F(PodWatcherTest, AFifoInTheServiceAccountIsRefusedAtOnce) {
  for (const std::string name : {"ca.crt", "token"}) {
    const std::string path = account.path() + "/" + name;
    std::filesystem::remove(path);
    ASSERT_EQ(::mkfifo(path.c_str(), 0600), 0);
    EXPECT_THAT(failure_of_get(api), HasSubstr(name + " is not a regular file"));
  }
}

TEST_F(PodWatcherTest, ASilentServerIsGivenUp) {
  const ApiClient client(ApiServer{"127.0.0.1", std::to_string(api.port()), account.path()});
  EXPECT_THAT([&] { client.get("/api/v1/pods", {}, 100ms, [](std::string_view) {}); },
              testing::ThrowsMessage<Error>(HasSubstr("fell silent")));
}

TEST_F(PodWatcherTest, RefusalNamesCauseAndRemedy) {
  api.answer({R"({"kind":"Status","message":"pods is forbidden"})", 403});
  EXPECT_THAT(failure_of_get(api),
              testing::AllOf(HasSubstr("403: pods is forbidden"), HasSubstr("ClusterRole")));
}

TEST_F(PodWatcherTest, OutsideAClusterWarnsAndUsesPaths) {
  const auto warning = [&] {
    testing::internal::CaptureStderr();
    start();
    EXPECT_EQ(directory->names("/system.slice/cron.service").unit, "cron.service");
    return testing::internal::GetCapturedStderr();
  };
  std::filesystem::remove(account.path() + "/token");
  EXPECT_THAT(warning(), HasSubstr("automountServiceAccountToken"));
  ::unsetenv("KUBERNETES_SERVICE_HOST");
  EXPECT_THAT(warning(), HasSubstr("KUBERNETES_SERVICE_HOST"));
}

}  // namespace
}  // namespace pmuscope::test

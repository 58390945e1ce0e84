#include <crypt.h>
#include <gmock/gmock.h>
#include <poll.h>
#include <sys/stat.h>

#include <filesystem>

#include "base/error.h"
#include "base/fd.h"
#include "served.h"
#include "support/host/certificate.h"
#include "support/host/temp_dir.h"

namespace pmuscope::test {
namespace {

using testing::HasSubstr;

std::string user_line(const std::string& user, const std::string& password, int cost = 4) {
  const char* hash = ::crypt(password.c_str(), ::crypt_gensalt("$2y$", cost, nullptr, 0));
  return "  " + user + ": " + hash + "\n";
}

class WebConfigTest : public testing::Test {
 protected:
  WebConfigTest() {
    install(identity);
    dir.write("ca.crt", authority.pem());
  }

  void install(const Certificate& certificate) {
    dir.write("tls.crt", certificate.pem());
    dir.write("tls.key", certificate.key_pem());
  }

  std::string configure(const std::string& yaml) { return dir.write("web.yml", yaml); }
  void serve(const std::string& yaml) {
    served.emplace(backend_serving("up 1\n"), configure(yaml));
  }

  std::unique_ptr<httplib::SSLClient> https(const Certificate* own = nullptr) {
    auto client = std::make_unique<httplib::SSLClient>(
        "127.0.0.1", served->port, own ? own->x509() : nullptr, own ? own->key() : nullptr);
    client->set_ca_cert_path(dir.path() + "/ca.crt");
    client->set_read_timeout(60);
    client->set_write_timeout(60);
    return client;
  }

  int scrape_with(const Certificate* own) { return status_of(https(own)->Get("/metrics")); }

  int scrape_as(const std::string& user, const std::string& password) {
    return status_of(served->client().Get(
        "/metrics", {httplib::make_basic_authentication_header(user, password)}));
  }

  const std::string tls = "tls_server_config:\n  cert_file: tls.crt\n  key_file: tls.key\n";
  const std::string mutual =
      tls + "  client_ca_file: ca.crt\n  client_auth_type: RequireAndVerifyClientCert\n";
  const std::string users = "basic_auth_users:\n";
  const TempDir dir;
  const Certificate authority{"authority"};
  const Certificate other_ca{"other_ca"};
  const Certificate identity{"server", "IP:127.0.0.1", &authority};
  std::optional<Served> served;
};

TEST_F(WebConfigTest, RefusesByFileLineAndKey) {
  dir.write("other.key", other_ca.key_pem());
  dir.write("locked.key", identity.key_pem("secret"));
  dir.write("cut.crt", identity.pem() + authority.pem().substr(0, 200));
  const std::string cert = "tls_server_config:\n  cert_file: tls.crt\n";
  for (const auto& [yaml, message] : std::vector<std::pair<std::string, std::string>>{
           {"tls_config: {}", ":1: tls_config: not a supported key"},
           {tls + "  certfile: a",
            ":4: certfile: not a supported key of tls_server_config; the nearest is cert_file"},
           {tls + "  key_file: a", ":4: key_file: given twice"},
           {tls + "  cert: a", ":4: cert: cert_file is given too"},
           {"tls_server_config: {key_file: tls.key}", ":1: tls_server_config: needs cert_file"},
           {"tls_server_config: yes", ":1: tls_server_config: expected indented lines"},
           {cert, ":1: tls_server_config: needs key_file"},
           {cert + "  key_file: absent", ":3: key_file: cannot read " + dir.path() + "/absent"},
           {cert + "  key_file: other.key", ":3: key_file: the key does not belong"},
           {cert + "  key_file: locked.key", ":3: key_file: cannot read a private key"},
           {cert + "  key_file: [a]", ":3: key_file: expected one value"},
           {"tls_server_config: {cert_file: cut.crt, key_file: tls.key}",
            ":1: cert_file: cannot read a certificate"},
           {tls + "  client_ca_file: ca.crt", ":4: client_ca_file: would not be enforced"},
           {tls + "  client_allowed_sans: [a]", ":4: client_allowed_sans: would not be enforced"},
           {mutual + "  client_allowed_sans: []", ":6: client_allowed_sans: would let nobody in"},
           {tls + "  client_auth_type: RequireAndVerifyClientCert",
            ":4: client_auth_type: needs client_ca"},
           {tls + "  client_auth_type: Yes", ":4: client_auth_type: \"Yes\" is not supported"},
           {tls + "  min_version: TLS10", ":4: min_version: \"TLS10\" is not supported"},
           {tls + "  min_version: TLS13\n  max_version: TLS12", ":5: max_version:"},
           {tls + "  cipher_suites:\n  - TLS_RSA_WITH_RC4_128_SHA", ":5: cipher_suites: \"TLS_RSA"},
           {tls + "  curve_preferences: [P1]", ":4: curve_preferences: \"P1\""},
           {"http_server_config: {headers: {Server: a}}", ":1: Server: not a supported key"},
           {R"(http_server_config: {headers: {X-XSS-Protection: "a\r\nb"}})",
            ":1: X-XSS-Protection:"},
           {users + "  ann: hunter2", ":2: ann: not a bcrypt hash"},
           {users + "  ann: $2y$19$" + std::string(53, 'a'), ":2: ann: a bcrypt cost of 19"},
           {"rate_limit: {interval: soon}", ":1: interval:"},
           {"{}\n---\n" + tls, ":3: more follows the first YAML document"},
           {",", ":1: more follows"},
           {"a: [\n", ":2: not valid YAML"},
           {"a: " + std::string(5000, '['), ":1: nested too deeply"},
           {'[' + std::string((1 << 20) - 2, ',') + ']',
            ":1: over the limit of 120000 punctuation"},
           {std::string(2 << 20, '#'), ": larger than the limit"}}) {
    const WebOptions options{.listen_address = "127.0.0.1:0", .config_file = configure(yaml)};
    EXPECT_THAT([&] { WebServer{options}; },
                testing::ThrowsMessage<UsageError>(testing::AllOf(
                    HasSubstr("web.yml" + message), testing::Not(HasSubstr("hunter2")))));
  }
}

TEST_F(WebConfigTest, ServesTlsAndNoPlainHttp) {
  serve(
      "\xEF\xBB\xBF---\r\ntls_server_config:\r\n\r\n  cert_file: tls.crt\r\n  key_file: tls.key\r\n"
      "http_server_config:\r\n  http2: false\r\n  headers: {X-Frame-Options: deny}\r\n---\r\n");
  EXPECT_THAT(served->server.url(), testing::StartsWith("https://"));
  const auto result = https()->Get("/metrics");
  ASSERT_EQ(status_of(result), 200);
  EXPECT_EQ(result->body, "up 1\n");
  EXPECT_EQ(result->get_header_value("X-Frame-Options"), "deny");
  EXPECT_EQ(status_of(served->client().Get("/metrics")), 400);
}

TEST_F(WebConfigTest, AFileThatAsksForNothingStartsAndSaysSo) {
  for (const char* yaml : {"", "# nothing", "tls_server_config: {}", "basic_auth_users:",
                           "tls_server_config: {cert_file: '', min_version: TLS13}"}) {
    testing::internal::CaptureStderr();
    serve(yaml);
    EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("nothing is protected")) << yaml;
    EXPECT_EQ(scrape_as("", ""), 200) << yaml;
  }
}

TEST_F(WebConfigTest, ASectionThatTurnsNothingOnIsNamed) {
  for (const auto& [yaml, warning] :
       {std::pair{tls + users, "asks for no password"},
        {"tls_server_config: {cert_file: ''}\n" + users + user_line("ann", "a"),
         "not turn on TLS"}}) {
    testing::internal::CaptureStderr();
    serve(yaml);
    EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr(warning));
  }
}

TEST_F(WebConfigTest, TakesWhatNodeExporterTakes) {
  const Certificate any("client", "", &other_ca);
  for (const auto& [more, without, with_any] :
       {std::tuple{"http_server_config: {http2: true}", 200, 200},
        {"  client_auth_type: RequireClientCert", 0, 200},
        {"  client_auth_type: VerifyClientCertIfGiven", 200, 0},
        {"rate_limit: {interval: 100us, burst: 5}", 200, 200},
        {"rate_limit: {interval: 0, burst: 0}", 200, 200},
        {"rate_limit: {interval: 1s, burst: 0}", 429, 429}}) {
    serve(tls + more);
    EXPECT_EQ(scrape_with(nullptr), without) << more;
    EXPECT_EQ(scrape_with(&any), with_any) << more;
  }
  serve(users + user_line("ann", "a") + "  bob: $2y$18$" + std::string(53, 'a'));
  EXPECT_EQ(scrape_as("ann", "a"), 200);
}

TEST_F(WebConfigTest, AListedNameCountsOnlyFromTheAuthority) {
  serve(tls + "  client_ca_file: ca.crt\n  client_auth_type: RequireAnyClientCert\n" +
        "  client_allowed_sans: [own.test]");
  const Certificate issued("client", "DNS:own.test", &authority);
  const Certificate self_signed("client", "DNS:own.test");
  EXPECT_EQ(scrape_with(&issued), 200);
  EXPECT_EQ(scrape_with(&self_signed), 0);
}

TEST_F(WebConfigTest, ACommentEndsAtALoneCarriageReturn) {
  serve(
      "http_server_config: {http2: false}\n"
      "# TLS\rtls_server_config: {cert_file: tls.crt, key_file: tls.key}\r");
  EXPECT_EQ(status_of(https()->Get("/metrics")), 200);
}

TEST_F(WebConfigTest, TakesPemText) {
  serve("tls_server_config:\n  cert: " + testing::PrintToString(identity.pem()) +
        "\n  key: " + testing::PrintToString(identity.key_pem()));
  EXPECT_EQ(scrape_with(nullptr), 200);
}

TEST_F(WebConfigTest, KeepsToVersionsCiphersAndCurves) {
  const auto scrape = [&](const char* ciphers, const char* curves = "P-256") {
    const auto client = https();
    SSL_CTX_set_max_proto_version(client->ssl_context(), TLS1_2_VERSION);
    SSL_CTX_set_cipher_list(client->ssl_context(), ciphers);
    SSL_CTX_set1_groups_list(client->ssl_context(), curves);
    return status_of(client->Get("/metrics"));
  };
  serve(tls + "  cipher_suites: [TLS_AES_128_GCM_SHA256, TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384]");
  EXPECT_EQ(scrape("AES256"), 200);
  EXPECT_EQ(scrape("AES128"), 0);
  configure(tls + "  min_version: TLS13");
  EXPECT_EQ(scrape("AES256"), 0);
  EXPECT_EQ(scrape_with(nullptr), 200);
  configure(tls + "  curve_preferences: [CurveP384]");
  EXPECT_EQ(scrape("AES256"), 0);
  EXPECT_EQ(scrape("AES256", "P-256:P-384"), 200);
}

TEST_F(WebConfigTest, OnlyAPasswordOrAVerifiedCertificateGivesARemoteClientStacks) {
  Backend backend;
  backend.pprof = backend.flame_graph = [](const HttpRequest&) { return text_response(200, ""); };
  const httplib::Headers remote = {{"X-Forwarded-For", "192.0.2.1"},
                                   httplib::make_basic_authentication_header("ann", "a")};
  const Certificate trusted("client", "DNS:own.test", &authority);
  const std::string policy = tls + "  client_ca_file: ca.crt\n  client_auth_type: ";
  for (const auto& [yaml, without, with_trusted] : std::vector<std::tuple<std::string, int, int>>{
           {tls, 403, 403},
           {tls + users + user_line("ann", "a"), 200, 200},
           {tls + users + user_line("ann", "b"), 401, 401},
           {policy + "RequestClientCert", 403, 403},
           {policy + "RequireAnyClientCert", 0, 403},
           {tls + "  client_auth_type: RequireAnyClientCert\n  client_allowed_sans: [own.test]", 0,
            403},
           {policy + "RequireAnyClientCert\n  client_allowed_sans: [own.test]", 0, 200},
           {policy + "VerifyClientCertIfGiven", 403, 200},
           {mutual, 0, 200}}) {
    served.emplace(backend, configure(yaml));
    for (const char* path : {"/debug/flamegraph", "/debug/pprof/profile"}) {
      EXPECT_EQ(status_of(https()->Get(path, remote)), without) << yaml;
      EXPECT_EQ(status_of(https(&trusted)->Get(path, remote)), with_trusted) << yaml;
    }
  }
}

TEST_F(WebConfigTest, EnforcesEachClientPolicy) {
  const Certificate trusted("client", "", &authority);
  const Certificate untrusted("client", "", &other_ca);
  for (const auto& [policy, without, with_untrusted] : {std::tuple{"RequestClientCert", 200, 200},
                                                        {"RequireAnyClientCert", 0, 200},
                                                        {"VerifyClientCertIfGiven", 200, 0},
                                                        {"RequireAndVerifyClientCert", 0, 0}}) {
    serve(tls + "  client_ca_file: ca.crt\n  client_auth_type: " + policy);
    EXPECT_EQ(scrape_with(&trusted), 200) << policy;
    EXPECT_EQ(scrape_with(nullptr), without) << policy;
    EXPECT_EQ(scrape_with(&untrusted), with_untrusted) << policy;
  }
}

TEST_F(WebConfigTest, MatchesAllowedSansExactly) {
  serve(mutual + "  client_allowed_sans: [a.test, '::1', 'spiffe://test/a', a@b.test]");
  for (const auto& [sans, status] : {std::pair{"DNS:x.test,DNS:a.test", 200},
                                     {"IP:::1", 200},
                                     {"URI:spiffe://test/a", 200},
                                     {"email:a@b.test", 200},
                                     {"DNS:*.test", 0},
                                     {"DNS:aa.test", 0},
                                     {"", 0}}) {
    const Certificate client("a.test", sans, &authority);
    EXPECT_EQ(scrape_with(&client), status) << sans;
  }
}

TEST_F(WebConfigTest, ChecksPasswords) {
  serve(users + user_line("ann", "a:b") + user_line("bob", "pass"));
  for (int repeat = 0; repeat < 2; ++repeat) {
    EXPECT_EQ(scrape_as("ann", "a:b"), 200);
    EXPECT_EQ(scrape_as("bob", "pass"), 200);
    EXPECT_EQ(scrape_as("ann", "pass"), 401);
    EXPECT_EQ(scrape_as("eve", "a:b"), 401);
    EXPECT_EQ(scrape_as("bob", std::string("pass\0x", 6)), 401);
  }
  for (const char* header : {"", "Basic", "Basic !!!", "Basic ====", "Bearer YW5uOmE6Yg=="}) {
    const auto result = served->client().Get("/metrics", {{"Authorization", header}});
    ASSERT_EQ(status_of(result), 401) << header;
    EXPECT_THAT(result->get_header_value("WWW-Authenticate"), testing::StartsWith("Basic"));
  }
  EXPECT_EQ(status_of(served->client().Get("/-/healthy")), 200);

  configure(users + user_line("ann", "new") + user_line("eve", "new"));
  EXPECT_EQ(scrape_as("ann", "a:b"), 401);
  EXPECT_EQ(scrape_as("bob", "pass"), 401);
  EXPECT_EQ(scrape_as("ann", "new"), 200);
}

TEST_F(WebConfigTest, WrongPasswordsAreShedWhileAKnownOneWorks) {
  serve(users + user_line("ann", "right", 10));
  ASSERT_EQ(scrape_as("ann", "right"), 200);
  std::vector<Fd> guesses;
  std::vector<pollfd> watched;
  for (int i = 0; i < 60; ++i) {
    const auto header = httplib::make_basic_authentication_header("ann", std::to_string(i));
    guesses.push_back(
        served->send("GET /metrics HTTP/1.0\r\nAuthorization: " + header.second + "\r\n\r\n"));
    watched.push_back({.fd = guesses.back().get(), .events = POLLIN});
  }
  EXPECT_EQ(scrape_as("ann", "right"), 200);
  std::string status(12, ' ');
  while (status != "HTTP/1.1 429" && ::poll(watched.data(), watched.size(), 60'000) > 0) {
    pollfd& ready =
        *std::ranges::find_if(watched, [](const pollfd& one) { return one.revents != 0; });
    ::recv(std::exchange(ready.fd, -1), status.data(), status.size(), MSG_WAITALL);
  }
  EXPECT_EQ(status, "HTTP/1.1 429");
}

TEST_F(WebConfigTest, LimitsTheRate) {
  serve("rate_limit: {interval: 1h, burst: 2}");
  for (const int status : {200, 200, 429}) EXPECT_EQ(scrape_as("", ""), status);
  EXPECT_EQ(status_of(served->client().Get("/-/ready")), 200);
  configure("");
  EXPECT_EQ(scrape_as("", ""), 429);
  configure("rate_limit: {interval: 0}");
  EXPECT_EQ(scrape_as("", ""), 200);
}

TEST_F(WebConfigTest, RotatesOnlyToAWholePair) {
  serve(tls);
  const Certificate next("server", "IP:127.0.0.1", &other_ca);
  dir.write("tls.crt", next.pem());
  EXPECT_EQ(scrape_with(nullptr), 200);
  install(next);
  EXPECT_EQ(scrape_with(nullptr), 0);
  dir.write("ca.crt", other_ca.pem());
  EXPECT_EQ(scrape_with(nullptr), 200);
}

TEST_F(WebConfigTest, OpenConnectionIsCheckedAgainAfterAChange) {
  serve(mutual);
  const Certificate own("client", "DNS:old.test", &authority);
  const auto client = https(&own);
  client->set_keep_alive(true);
  ASSERT_EQ(status_of(client->Get("/metrics")), 200);
  configure(mutual + "  client_allowed_sans: [new.test]");
  EXPECT_EQ(client->Get("/metrics")->get_header_value("Connection"), "close");
  EXPECT_EQ(status_of(client->Get("/metrics")), 0);
}

TEST_F(WebConfigTest, AFileCutShortKeepsEachCheckOfClients) {
  serve(mutual + "  client_allowed_sans: [own.test]");
  const Certificate own("client", "DNS:own.test", &authority);
  const Certificate unlisted("client", "DNS:other.test", &authority);
  const Certificate forged("client", "DNS:own.test", &other_ca);
  for (const std::string& laxer :
       {tls, mutual,
        tls + "  client_auth_type: RequireAnyClientCert\n  client_allowed_sans: [own.test]"}) {
    configure(laxer);
    EXPECT_EQ(scrape_with(&own), 200) << laxer;
    EXPECT_EQ(scrape_with(nullptr), 0) << laxer;
    EXPECT_EQ(scrape_with(&unlisted), 0) << laxer;
    EXPECT_EQ(scrape_with(&forged), 0) << laxer;
  }
}

TEST_F(WebConfigTest, AFileThatBecomesAFifoKeepsTheLastGoodConfig) {
  const Certificate own("client", "", &authority);
  dir.write("clients.crt", authority.pem());
  serve(tls + "  client_ca_file: clients.crt\n  client_auth_type: RequireAndVerifyClientCert");
  for (const char* name : {"web.yml", "tls.crt", "tls.key", "clients.crt"}) {
    const std::string path = dir.path() + "/" + name;
    std::filesystem::rename(path, path + ".kept");
    ASSERT_EQ(::mkfifo(path.c_str(), 0600), 0);
    EXPECT_EQ(scrape_with(&own), 200) << name;
    EXPECT_EQ(scrape_with(nullptr), 0) << name;
    std::filesystem::rename(path + ".kept", path);
    EXPECT_EQ(scrape_with(&own), 200) << name;
  }
}

TEST_F(WebConfigTest, MayComeFromAPipeAtTheStart) {
  std::array<int, 2> ends{};
  ASSERT_EQ(::pipe(ends.data()), 0);
  const Fd reader(ends[0]);
  const std::string yaml = users + user_line("ann", "a");
  ASSERT_EQ(::write(Fd(ends[1]).get(), yaml.data(), yaml.size()), std::ssize(yaml));
  served.emplace(backend_serving("up 1\n"), "/dev/fd/" + std::to_string(reader.get()));
  EXPECT_EQ(scrape_as("ann", "a"), 200);
  EXPECT_EQ(scrape_as("eve", "e"), 401);
}

TEST_F(WebConfigTest, ABrokenChangeNeverTurnsOffAProtection) {
  for (const std::string& yaml : {tls, users + user_line("ann", "a")}) {
    serve(yaml);
    const int refused = yaml == tls ? 400 : 401;
    for (const char* broken :
         {"", "# a", "{}", "tls_server_config: {}", "basic_auth_users: {}", "[", "unknown: 1"}) {
      configure(broken);
      EXPECT_EQ(scrape_as("eve", "e"), refused) << broken;
    }
    std::filesystem::remove(configure(""));
    EXPECT_EQ(scrape_as("eve", "e"), refused);
    EXPECT_EQ(yaml == tls ? scrape_with(nullptr) : scrape_as("ann", "a"), 200);
  }
}

}  // namespace
}  // namespace pmuscope::test

#include "workload/api_client.h"

#include <fmt/core.h>
#include <httplib.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/socket.h>

#include <algorithm>
#include <memory>

#include "base/file.h"
#include "base/text.h"
#include "workload/pod.h"

namespace pmuscope {
namespace {

constexpr std::chrono::seconds kConnectTime{10};
constexpr size_t kMaxTokenBytes = 1 << 20;
constexpr size_t kMaxRefusalBytes = 64 << 10;

using TlsSession = std::unique_ptr<SSL, void (*)(SSL*)>;

void set_timeout(int socket, Duration timeout) {
  const timeval time{.tv_sec = std::chrono::ceil<std::chrono::seconds>(timeout).count()};
  ::setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &time, sizeof time);
  ::setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &time, sizeof time);
}

// A quiet watch looks like a dead server; this tells them apart within a minute.
void keep_alive(int socket) {
  const auto set = [&](int level, int option, int value) {
    ::setsockopt(socket, level, option, &value, sizeof value);
  };
  set(SOL_SOCKET, SO_KEEPALIVE, 1);
  set(IPPROTO_TCP, TCP_KEEPIDLE, 30);
  set(IPPROTO_TCP, TCP_KEEPINTVL, 10);
  set(IPPROTO_TCP, TCP_KEEPCNT, 3);
}

std::string read_token(const ApiServer& server) {
  std::string token = read_user_file(server.service_account_dir + "/token", kMaxTokenBytes);
  std::erase_if(token, [](unsigned char c) { return c <= ' '; });
  return token;
}

TlsSession start_verified_tls(int socket, const ApiServer& server) {
  const std::string ca_file = server.service_account_dir + "/ca.crt";
  ERR_clear_error();
  const std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> context(SSL_CTX_new(TLS_client_method()),
                                                             SSL_CTX_free);
  if (!context || SSL_CTX_load_verify_locations(context.get(), ca_file.c_str(), nullptr) != 1) {
    throw Error(
        fmt::format("{} holds no certificate; check the service account's volume", ca_file));
  }
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
  TlsSession tls(SSL_new(context.get()), SSL_free);
  if (!tls) throw std::bad_alloc();
  X509_VERIFY_PARAM* checks = SSL_get0_param(tls.get());
  X509_VERIFY_PARAM_set_flags(checks, X509_V_FLAG_PARTIAL_CHAIN);  // the CA need not be a root
  const char* host = server.host.c_str();
  const bool host_set = X509_VERIFY_PARAM_set1_ip_asc(checks, host) == 1 ||
                        (X509_VERIFY_PARAM_set1_host(checks, host, 0) == 1 &&
                         SSL_set_tlsext_host_name(tls.get(), host) == 1);
  if (host_set && SSL_set_fd(tls.get(), socket) == 1 && SSL_connect(tls.get()) == 1) return tls;
  if (const long result = SSL_get_verify_result(tls.get()); result != X509_V_OK) {
    throw Error(
        fmt::format("its certificate is not trusted: {}; check {} and KUBERNETES_SERVICE_HOST",
                    X509_verify_cert_error_string(result), ca_file));
  }
  throw Error("the TLS handshake failed; check KUBERNETES_SERVICE_PORT and any proxy in between");
}

class TlsStream : public httplib::Stream {
 public:
  explicit TlsStream(TlsSession tls) : tls_(std::move(tls)) {}

  bool is_readable() const override { return true; }
  bool is_writable() const override { return true; }
  ssize_t read(char* data, size_t size) override {
    const int result = SSL_read(tls_.get(), data, static_cast<int>(size));
    return result <= 0 && SSL_get_error(tls_.get(), result) != SSL_ERROR_ZERO_RETURN ? -1 : result;
  }
  ssize_t write(const char* data, size_t size) override {
    const int result = SSL_write(tls_.get(), data, static_cast<int>(size));
    return result > 0 ? result : -1;
  }
  void get_remote_ip_and_port(std::string&, int&) const override {}
  void get_local_ip_and_port(std::string&, int&) const override {}
  socket_t socket() const override { return SSL_get_fd(tls_.get()); }

 private:
  TlsSession tls_;
};

class Requester : public httplib::ClientImpl {
 public:
  explicit Requester(const ApiServer& server)
      : ClientImpl(server.host, parse_integer<uint16_t>(server.port).value_or(0)) {
    set_url_encode(false);
    set_bearer_token_auth(read_token(server));
  }

  bool exchange(httplib::Stream& stream, httplib::Request& request, httplib::Response& response) {
    httplib::Error error = httplib::Error::Success;
    return process_request(stream, request, response, /*close_connection=*/true, error);
  }
};

std::string_view refusal_remedy(int status) {
  if (status == 401) return "; check that the pod's service account token is mounted and current";
  if (status == 403) return "; give the service account a ClusterRole to list and watch pods";
  return {};
}

}  // namespace

ApiRefusal::ApiRefusal(int http_status, std::string_view message, Duration wait)
    : Error(fmt::format("status {}: {}{}", http_status, message, refusal_remedy(http_status))),
      status(http_status),
      retry_after(wait) {}

void ApiClient::get(const std::string& path, const Query& query, Duration silence,
                    const std::function<void(std::string_view)>& receive) {
  const auto close = [](ApiClient* client) { client->replace_socket({}); };
  const std::unique_ptr<ApiClient, decltype(close)> closer(this);
  Requester requester(server_);
  connect();
  TlsStream stream(start_verified_tls(socket_.get(), server_));
  set_timeout(socket_.get(), silence);

  httplib::Request request;
  httplib::Response response;
  std::string refusal;
  request.method = "GET";
  request.path = httplib::append_query_params(path, query);
  request.headers = {{"Accept", "application/json"}, {"User-Agent", "pmuscope"}};
  request.content_receiver = [&](const char* data, size_t size, uint64_t, uint64_t) {
    if (response.status != 200) return refusal.append(data, size).size() < kMaxRefusalBytes;
    receive({data, size});
    return true;
  };
  const bool complete = requester.exchange(stream, request, response);
  if (response.status > 0 && response.status != 200) {
    const auto wait = parse_integer<uint16_t>(response.get_header_value("Retry-After"));
    throw ApiRefusal(response.status, status_message(refusal),
                     std::chrono::seconds(wait.value_or(0)));
  }
  if (!complete) throw Error("the connection broke or fell silent");
}

void ApiClient::connect() {
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const int status = ::getaddrinfo(server_.host.c_str(), server_.port.c_str(), &hints, &found);
  if (status != 0) {
    throw Error(fmt::format("{}; check KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT",
                            ::gai_strerror(status)));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, ::freeaddrinfo);
  int error = 0;
  for (const addrinfo* entry = found; entry; entry = entry->ai_next) {
    replace_socket(Fd(::socket(entry->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0)));
    set_timeout(socket_.get(), kConnectTime);
    keep_alive(socket_.get());
    if (::connect(socket_.get(), entry->ai_addr, entry->ai_addrlen) == 0) return;
    error = errno == EINPROGRESS ? ETIMEDOUT : errno;
  }
  throw system_failure("connect", error, "check that it is up and that no NetworkPolicy blocks it");
}

void ApiClient::replace_socket(Fd socket) {
  const std::lock_guard lock(mutex_);
  socket_ = std::move(socket);
}

void ApiClient::interrupt() {
  const std::lock_guard lock(mutex_);
  if (socket_) ::shutdown(socket_.get(), SHUT_RDWR);
}

}  // namespace pmuscope

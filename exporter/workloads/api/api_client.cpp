// The client's only use of Boost.Beast and Asio.
#include "workloads/api/api_client.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <netinet/tcp.h>
#include <sys/un.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/basic_stream.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/stream_traits.hpp>
#include <boost/beast/http/buffer_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>
#include <cctype>
#include <limits>
#include <sstream>
#include <utility>

#include "base/file.h"
#include "base/text.h"
#include "workloads/api/json_fields.h"

namespace pmuscope {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using asio::ip::tcp;
using boost::system::error_code;

using Executor = asio::io_context::executor_type;
using TlsStream = asio::ssl::stream<beast::basic_stream<tcp, Executor>>;
using UnixStream = beast::basic_stream<asio::local::stream_protocol, Executor>;

constexpr std::chrono::seconds kConnectTime{10};
constexpr size_t kMaxAccountFileBytes = 1 << 20;
constexpr size_t kMaxErrorBodyBytes = 64 << 10;
constexpr size_t kReadBytes = 32 << 10;  // also the limit on a response's head

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const unsigned char c : text) {
    const bool plain = std::isalnum(c) != 0 || c == '-' || c == '.' || c == '_' || c == '~';
    encoded += plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return encoded;
}

std::string request_text(std::string target, const ApiClient::Query& query, const std::string& host,
                         const std::string& authorization = {}) {
  char separator = '?';
  for (const auto& [name, value] : query) {
    target += std::exchange(separator, '&') + percent_encoded(name) + '=' + percent_encoded(value);
  }
  http::request_header<> head;
  head.method(http::verb::get);
  head.target(target);
  head.set(http::field::host, host);
  if (!authorization.empty()) head.set(http::field::authorization, authorization);
  head.set(http::field::accept, "application/json");
  head.set(http::field::user_agent, "pmuscope");
  head.set(http::field::connection, "close");
  std::ostringstream text;
  text << head;
  return std::move(text).str();
}

std::string host_and_port(const ApiServer& server) {
  const bool is_ipv6 = server.host.find(':') != std::string::npos;
  return (is_ipv6 ? '[' + server.host + ']' : server.host) + ':' + server.port;
}

std::string bearer_token(const ApiServer& server) {
  std::string token =
      read_regular_file(server.service_account_dir + "/token", kMaxAccountFileBytes);
  std::erase_if(token, [](unsigned char c) { return c <= ' '; });
  return "Bearer " + token;
}

asio::ssl::context context_trusting(const std::string& ca_file) {
  asio::ssl::context context(asio::ssl::context::tls_client);
  const std::string authorities = read_regular_file(ca_file, kMaxAccountFileBytes);
  error_code error;
  context.add_certificate_authority(asio::buffer(authorities), error);
  if (error || authorities.empty()) {
    throw Error(
        fmt::format("{} holds no certificate; check the service account's volume", ca_file));
  }
  context.set_verify_mode(asio::ssl::verify_peer);
  SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
  return context;
}

// A watch with no events looks like a dead server. TCP keep-alive tells them apart within a minute.
void keep_alive(int socket) {
  const auto set = [&](int level, int option, int value) {
    ::setsockopt(socket, level, option, &value, sizeof value);
  };
  set(SOL_SOCKET, SO_KEEPALIVE, 1);
  set(IPPROTO_TCP, TCP_KEEPIDLE, 30);
  set(IPPROTO_TCP, TCP_KEEPINTVL, 10);
  set(IPPROTO_TCP, TCP_KEEPCNT, 3);
}

struct Done {
  void operator()(error_code error, size_t = 0) const { *outcome = error; }
  error_code* outcome;
};

// One request on its own connection. Each step blocks the calling thread.
template <typename Stream>
class ApiExchange {
 public:
  template <typename... StreamArguments>
  explicit ApiExchange(std::stop_token stop, StreamArguments&... arguments)
      : stop_(std::move(stop)), stream_(context_.get_executor(), arguments...) {
    input_.reserve(kReadBytes);
    parser_.header_limit(kReadBytes);
    parser_.body_limit(std::numeric_limits<uint64_t>::max());  // a watch has no end
  }

  Stream& stream() { return stream_; }
  int socket() { return transport().socket().native_handle(); }

  // Returns 0 or an errno.
  template <typename Endpoint>
  int connect(const Endpoint& endpoint) {
    transport().close();
    const error_code error =
        run(kConnectTime, [&](Done done) { transport().async_connect(endpoint, done); });
    if (error) return error == beast::error::timeout ? ETIMEDOUT : error.value();
    ::fcntl(socket(), F_SETFD, FD_CLOEXEC);
    return 0;
  }

  // Starts an asynchronous operation and waits for it. Beast's synchronous operations have no
  // timeout and cannot be cancelled.
  error_code run(Duration limit, const std::function<void(Done)>& start) {
    error_code outcome = asio::error::operation_aborted;
    if (stop_.stop_requested()) return outcome;
    transport().expires_after(limit);
    start({&outcome});
    const std::stop_callback close_on_stop(
        stop_, [this] { asio::post(context_, [this] { transport().close(); }); });
    context_.restart();
    context_.run();
    return outcome;
  }

  // Throws Error. `remedy` returns the advice for an HTTP error status.
  void get(const std::string& request, Duration idle_timeout, const ApiClient::Receiver& receive,
           std::string_view (*remedy)(int)) {
    std::string refusal;
    const bool complete = exchange(request, idle_timeout, [&](std::string_view piece) {
      if (status() != 200) return refusal.append(piece).size() < kMaxErrorBodyBytes;
      receive(piece);
      return true;
    });
    if (status() != 0 && status() != 200) {
      throw ApiRefusal(status(), error_message_in(refusal).append(remedy(status())), retry_after());
    }
    if (!complete) throw Error("the connection broke or fell silent");
  }

 private:
  auto& transport() { return beast::get_lowest_layer(stream_); }

  // Returns whether the whole response came. `receive` returns whether it wants more of the body.
  bool exchange(const std::string& request, Duration idle_timeout,
                const std::function<bool(std::string_view)>& receive) {
    error_code error = run(
        idle_timeout, [&](Done done) { asio::async_write(stream_, asio::buffer(request), done); });
    std::string piece(kReadBytes, '\0');
    while (!error && !parser_.is_done()) {
      auto& room = parser_.get().body();
      room.data = piece.data();
      room.size = piece.size();
      error = run(idle_timeout,
                  [&](Done done) { http::async_read_some(stream_, input_, parser_, done); });
      if (error == http::error::need_buffer) error = {};
      const size_t size = piece.size() - room.size;
      if (size > 0 && !receive({piece.data(), size})) return false;
    }
    return !error;
  }

  // 0 until the response's head has come.
  int status() const {
    return parser_.is_header_done() ? static_cast<int>(parser_.get().result_int()) : 0;
  }

  Duration retry_after() const {
    const auto seconds = parser_.get()[http::field::retry_after];
    return std::chrono::seconds(
        parse_integer<uint16_t>({seconds.data(), seconds.size()}).value_or(0));
  }

  const std::stop_token stop_;
  asio::io_context context_{1};
  Stream stream_;
  beast::flat_buffer input_{2 * kReadBytes};
  http::response_parser<http::buffer_body> parser_;
};

void connect_to_cluster(ApiExchange<TlsStream>& api, const ApiServer& server) {
  asio::ip::basic_resolver<tcp, Executor> resolver(api.stream().get_executor());
  error_code error;
  const auto found = resolver.resolve(server.host, server.port, resolver.numeric_service, error);
  if (error) {
    throw Error(error.message() + "; check KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT");
  }
  int failure = 0;
  for (const auto& entry : found) {
    failure = api.connect(entry.endpoint());
    if (failure == 0) return keep_alive(api.socket());
  }
  throw system_failure("connect", failure,
                       "check that it is up and that no NetworkPolicy blocks it");
}

void tls_handshake(ApiExchange<TlsStream>& api, const ApiServer& server,
                   const std::string& ca_file) {
  SSL* tls = api.stream().native_handle();
  X509_VERIFY_PARAM* checks = SSL_get0_param(tls);
  X509_VERIFY_PARAM_set_flags(checks, X509_V_FLAG_PARTIAL_CHAIN);  // the CA need not be a root
  const char* host = server.host.c_str();
  const bool host_set = X509_VERIFY_PARAM_set1_ip_asc(checks, host) == 1 ||
                        (X509_VERIFY_PARAM_set1_host(checks, host, 0) == 1 &&
                         SSL_set_tlsext_host_name(tls, host) == 1);
  const auto handshake = [&](Done done) { api.stream().async_handshake(TlsStream::client, done); };
  if (host_set && !api.run(kConnectTime, handshake)) return;
  if (const long result = SSL_get_verify_result(tls); result != X509_V_OK) {
    throw Error(
        fmt::format("its certificate is not trusted: {}; check {} and KUBERNETES_SERVICE_HOST",
                    X509_verify_cert_error_string(result), ca_file));
  }
  throw Error("the TLS handshake failed; check KUBERNETES_SERVICE_PORT and any proxy in between");
}

std::string_view cluster_remedy(int status) {
  if (status == 401) return "; check that the pod's service account token is mounted and current";
  if (status == 403) return "; give the service account a ClusterRole to list and watch pods";
  return {};
}

std::string_view engine_remedy(int status) {
  if (status == 403) return "; allow GET on /containers and /events";
  if (status == 404) return "; give the socket of Docker's or Podman's API";
  return {};
}

std::string_view socket_remedy(int error_number) {
  if (error_number == EACCES) {
    return "pmuscope's user needs the socket's group, and permission to search its directory";
  }
  return "check the path, and that docker.socket or podman.socket is started";
}

void get_from(const ApiServer& server, const std::stop_token& stop, const std::string& path,
              const ApiClient::Query& query, Duration idle_timeout,
              const ApiClient::Receiver& receive) {
  const std::string request =
      request_text(path, query, host_and_port(server), bearer_token(server));
  const std::string ca_file = server.service_account_dir + "/ca.crt";
  asio::ssl::context tls_context = context_trusting(ca_file);
  ApiExchange<TlsStream> api(stop, tls_context);
  connect_to_cluster(api, server);
  tls_handshake(api, server, ca_file);
  api.get(request, idle_timeout, receive, cluster_remedy);
}

void get_from(const EngineSocket& socket, const std::stop_token& stop, const std::string& path,
              const ApiClient::Query& query, Duration idle_timeout,
              const ApiClient::Receiver& receive) {
  if (socket.path.size() >= sizeof(sockaddr_un::sun_path)) {
    throw system_failure("connect", ENAMETOOLONG, "give a shorter link to the socket");
  }
  ApiExchange<UnixStream> api(stop);
  if (const int failure = api.connect(asio::local::stream_protocol::endpoint(socket.path))) {
    throw system_failure("connect", failure, socket_remedy(failure));
  }
  api.get(request_text(path, query, "localhost"), idle_timeout, receive, engine_remedy);
}

}  // namespace

ApiRefusal::ApiRefusal(int http_status, std::string_view message, Duration wait)
    : Error(fmt::format("status {}: {}", http_status, message)),
      status(http_status),
      retry_after(wait) {}

void ApiClient::get(const std::string& path, const Query& query, Duration idle_timeout,
                    const Receiver& receive) const {
  std::visit(
      [&](const auto& server) { get_from(server, stop_, path, query, idle_timeout, receive); },
      server_);
}

}  // namespace pmuscope

// The client's only use of Boost.Beast and Asio.
#include "workload/api_client.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <netinet/tcp.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/basic_stream.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/buffer_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>
#include <cctype>
#include <limits>
#include <sstream>

#include "base/file.h"
#include "base/text.h"
#include "workload/pod.h"

namespace pmuscope {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using asio::ip::tcp;
using boost::system::error_code;

using Executor = asio::io_context::executor_type;
using TlsStream = asio::ssl::stream<beast::basic_stream<tcp, Executor>>;

constexpr std::chrono::seconds kConnectTime{10};
constexpr size_t kMaxAccountFileBytes = 1 << 20;
constexpr size_t kMaxRefusalBytes = 64 << 10;
constexpr size_t kReadBytes = 32 << 10;  // also the limit on a response's head

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const unsigned char c : text) {
    const bool plain = std::isalnum(c) != 0 || c == '-' || c == '.' || c == '_' || c == '~';
    encoded += plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return encoded;
}

std::string request_text(const ApiServer& server, std::string target,
                         const ApiClient::Query& query) {
  char separator = '?';
  for (const auto& [name, value] : query) {
    target += std::exchange(separator, '&') + percent_encoded(name) + '=' + percent_encoded(value);
  }
  std::string token =
      read_regular_file(server.service_account_dir + "/token", kMaxAccountFileBytes);
  std::erase_if(token, [](unsigned char c) { return c <= ' '; });
  const bool is_ipv6 = server.host.find(':') != std::string::npos;

  http::request_header<> head;
  head.method(http::verb::get);
  head.target(target);
  head.set(http::field::host,
           (is_ipv6 ? '[' + server.host + ']' : server.host) + ':' + server.port);
  head.set(http::field::authorization, "Bearer " + token);
  head.set(http::field::accept, "application/json");
  head.set(http::field::user_agent, "pmuscope");
  head.set(http::field::connection, "close");
  std::ostringstream text;
  text << head;
  return std::move(text).str();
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

// One request on its own connection. Each step blocks the calling thread, and throws Error.
class ApiExchange {
 public:
  ApiExchange(const ApiServer& server, std::stop_token stop)
      : server_(server),
        ca_file_(server.service_account_dir + "/ca.crt"),
        stop_(std::move(stop)),
        tls_context_(context_trusting(ca_file_)),
        stream_(context_.get_executor(), tls_context_) {
    input_.reserve(kReadBytes);
    parser_.header_limit(kReadBytes);
    parser_.body_limit(std::numeric_limits<uint64_t>::max());  // a watch has no end
  }

  void connect() {
    asio::ip::basic_resolver<tcp, Executor> resolver(context_);
    error_code error;
    const auto found =
        resolver.resolve(server_.host, server_.port, resolver.numeric_service, error);
    if (error) {
      throw Error(error.message() + "; check KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT");
    }
    auto& transport = stream_.next_layer();
    for (const auto& entry : found) {
      transport.close();
      error =
          run(kConnectTime, [&](Done done) { transport.async_connect(entry.endpoint(), done); });
      if (error) continue;
      ::fcntl(transport.socket().native_handle(), F_SETFD, FD_CLOEXEC);
      return keep_alive(transport.socket().native_handle());
    }
    throw system_failure("connect", error == beast::error::timeout ? ETIMEDOUT : error.value(),
                         "check that it is up and that no NetworkPolicy blocks it");
  }

  void shake_hands() {
    SSL* tls = stream_.native_handle();
    X509_VERIFY_PARAM* checks = SSL_get0_param(tls);
    X509_VERIFY_PARAM_set_flags(checks, X509_V_FLAG_PARTIAL_CHAIN);  // the CA need not be a root
    const char* host = server_.host.c_str();
    const bool host_set = X509_VERIFY_PARAM_set1_ip_asc(checks, host) == 1 ||
                          (X509_VERIFY_PARAM_set1_host(checks, host, 0) == 1 &&
                           SSL_set_tlsext_host_name(tls, host) == 1);
    const auto handshake = [&](Done done) { stream_.async_handshake(TlsStream::client, done); };
    if (host_set && !run(kConnectTime, handshake)) return;
    if (const long result = SSL_get_verify_result(tls); result != X509_V_OK) {
      throw Error(
          fmt::format("its certificate is not trusted: {}; check {} and KUBERNETES_SERVICE_HOST",
                      X509_verify_cert_error_string(result), ca_file_));
    }
    throw Error("the TLS handshake failed; check KUBERNETES_SERVICE_PORT and any proxy in between");
  }

  // Returns whether the whole response came. `receive` returns whether it wants more of the body.
  bool exchange(const std::string& request, Duration silence,
                const std::function<bool(std::string_view)>& receive) {
    error_code error =
        run(silence, [&](Done done) { asio::async_write(stream_, asio::buffer(request), done); });
    std::string piece(kReadBytes, '\0');
    while (!error && !parser_.is_done()) {
      auto& room = parser_.get().body();
      room.data = piece.data();
      room.size = piece.size();
      error =
          run(silence, [&](Done done) { http::async_read_some(stream_, input_, parser_, done); });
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

 private:
  struct Done {
    void operator()(error_code error, size_t = 0) const { *outcome = error; }
    error_code* outcome;
  };

  // Only Beast's asynchronous operations have a time limit and can be stopped.
  error_code run(Duration limit, const std::function<void(Done)>& start) {
    error_code outcome = asio::error::operation_aborted;
    if (stop_.stop_requested()) return outcome;
    stream_.next_layer().expires_after(limit);
    start({&outcome});
    const std::stop_callback close_on_stop(
        stop_, [this] { asio::post(context_, [this] { stream_.next_layer().close(); }); });
    context_.restart();
    context_.run();
    return outcome;
  }

  const ApiServer& server_;
  const std::string ca_file_;
  const std::stop_token stop_;
  asio::io_context context_{1};
  asio::ssl::context tls_context_;
  TlsStream stream_;
  beast::flat_buffer input_{2 * kReadBytes};
  http::response_parser<http::buffer_body> parser_;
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
                    const std::function<void(std::string_view)>& receive) const {
  const std::string request = request_text(server_, path, query);
  ApiExchange api(server_, stop_);
  api.connect();
  api.shake_hands();
  std::string refusal;
  const bool complete = api.exchange(request, silence, [&](std::string_view piece) {
    if (api.status() != 200) return refusal.append(piece).size() < kMaxRefusalBytes;
    receive(piece);
    return true;
  });
  if (api.status() != 0 && api.status() != 200) {
    throw ApiRefusal(api.status(), status_message(refusal), api.retry_after());
  }
  if (!complete) throw Error("the connection broke or fell silent");
}

}  // namespace pmuscope

// The server's only use of Boost.Beast and Asio.
#include "server/http/http_server.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <netinet/tcp.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/basic_stream.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/http/chunk_encode.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/write.hpp>
#include <future>
#include <limits>
#include <optional>
#include <set>
#include <sstream>
#include <thread>
#include <vector>

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "server/http/client_limits.h"

namespace pmuscope {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using asio::ip::tcp;
using boost::system::error_code;

// Naming the executor, and giving every operation one type of handler, keeps the code small.
using Executor = asio::io_context::executor_type;
using Acceptor = asio::basic_socket_acceptor<tcp, Executor>;
using TcpStream = beast::basic_stream<tcp, Executor>;
using Completion = std::function<void(error_code, size_t)>;
using RequestHead = http::request_header<>;

constexpr unsigned kHttp11 = 11;

// Finds the end of the first empty line, for async_read_until. Beast's own reading is not used for
// a head, because its limit does not add up the pieces of one that arrives slowly.
using InputIterator = asio::buffers_iterator<asio::dynamic_string_buffer<
    char, std::string::traits_type, std::string::allocator_type>::const_buffers_type>;
std::pair<InputIterator, bool> end_of_head(InputIterator begin, InputIterator end) {
  for (auto at = begin; at != end; ++at) {
    if (*at != '\n') continue;
    auto next = at + 1;
    if (next != end && *next == '\r') ++next;
    if (next == end) return {at, false};
    if (*next == '\n') return {next + 1, true};
  }
  return {end, false};
}

// Fills in `head`, or returns why the request is refused.
std::optional<HttpResponse> parse_head(std::string_view text, RequestHead& head) {
  for (const std::string_view line : split(text, '\n')) {
    if (line.size() < web_limits::kLineBytes) continue;
    return text_response(line.data() == text.data() ? 414 : 400,
                         fmt::format("A line may have {} bytes.", web_limits::kLineBytes));
  }
  http::request_parser<http::empty_body> parser;
  parser.header_limit(web_limits::kHeadBytes);
  parser.body_limit(std::numeric_limits<uint64_t>::max());  // any body is refused below
  error_code error;
  parser.put(asio::buffer(text), error);
  if (error) return text_response(400, "Not an HTTP/1.1 request: " + error.message());
  head = parser.release().base();
  if (head.method() != http::verb::get && head.method() != http::verb::head) {
    HttpResponse refusal = text_response(405, "Only GET and HEAD are served.");
    refusal.headers["Allow"] = "GET, HEAD";
    return refusal;
  }
  if (!parser.is_done() || head.count(http::field::transfer_encoding) > 0) {
    return text_response(413, "A request may have no body.");
  }
  return std::nullopt;
}

HttpRequest plain_request(const RequestHead& head, std::stop_token stop) {
  const auto view = [](beast::string_view text) {
    return std::string_view(text.data(), text.size());
  };
  HttpRequest request = request_for(view(head.target()));
  for (const auto& field : head) {
    request.headers.emplace(lower_case(view(field.name_string())), view(field.value()));
  }
  request.stop = std::move(stop);
  return request;
}

// Whether the client will send another request on this connection.
bool wants_more(const RequestHead& head) {
  return head.version() == kHttp11 &&
         !http::token_list(head[http::field::connection]).exists("close");
}

// The head of a response, and its body unless that is streamed or not asked for.
std::string serialized(const HttpResponse& response, const RequestHead& request) {
  http::response_header<> head;
  head.result(static_cast<unsigned>(response.status));
  head.set(http::field::content_type, response.content_type);
  for (const auto& [name, value] : response.headers) head.set(name, value);
  if (response.closes_connection) {
    head.set(http::field::connection, "close");
  } else {
    head.set(http::field::keep_alive, fmt::format("timeout={}", web_limits::kIdleTime.count()));
  }
  if (!response.stream) {
    head.set(http::field::content_length, std::to_string(response.body.size()));
  } else if (request.version() == kHttp11) {
    head.set(http::field::transfer_encoding, "chunked");
  }
  std::ostringstream text;
  text << head;
  if (!response.stream && request.method() != http::verb::head) text << response.body;
  return std::move(text).str();
}

// Empty if the client has gone.
std::string remote_address(const TcpStream::socket_type& socket) {
  error_code error;
  const asio::ip::address address = socket.remote_endpoint(error).address();
  if (error) return {};
  return address.is_v6() && address.to_v6().is_v4_mapped()
             ? asio::ip::make_address_v4(asio::ip::v4_mapped, address.to_v6()).to_string()
             : address.to_string();
}

// One connection, which lasts as long as an operation or a request's thread refers to it.
class Session : public Connection, public std::enable_shared_from_this<Session> {
 public:
  Session(TcpStream::socket_type socket, std::set<Session*>& open_sessions)
      : executor_(socket.get_executor()), tcp_(std::move(socket)), open_sessions_(open_sessions) {
    const int descriptor = tcp_.socket().native_handle();
    ::fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    // Otherwise the kernel holds megabytes for a client that does not read, charged to our cgroup.
    const int unsent_bytes = 64 << 10;
    ::setsockopt(descriptor, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &unsent_bytes, sizeof unsent_bytes);
    error_code ignored;
    tcp_.socket().set_option(tcp::no_delay(true), ignored);
    peer_.address = remote_address(tcp_.socket());
    open_sessions_.insert(this);
  }

  ~Session() override { open_sessions_.erase(this); }

  const Peer& peer() const override { return peer_; }

  Time waiting_since() const override { return waiting_since_; }

  void interrupt() override {
    on_socket_thread([self = shared_from_this()] { self->close(); });
  }

  // The next steps run on the sockets' thread, in the order in which they are written.

  void start(const std::function<HttpServer::Service()>& service) {
    tcp_.expires_after(web_limits::kRequestTime);
    read_some([this, &service] {
      service_ = service();
      constexpr char kTlsHandshake = 22;
      if ((service_.tls != nullptr) != (input_.front() == kTlsHandshake)) {
        return refuse(text_response(
            400, service_.tls ? "This port speaks HTTPS." : "This port speaks plain HTTP."));
      }
      service_.tls ? shake_hands() : read_head();
    });
  }

  void close() {
    open_sessions_.erase(this);
    closed_.request_stop();
    tcp_.close();
  }

 private:
  void shake_hands() {
    SSL_CTX_up_ref(service_.tls);  // for `context` to give back
    asio::ssl::context context(service_.tls);
    tls_.emplace(tcp_, context);
    tls_->async_handshake(asio::ssl::stream_base::server, asio::buffer(input_),
                          after_client([this](error_code error, size_t used) {
                            input_.erase(0, used);
                            peer_.gave_certificate =
                                SSL_get0_peer_certificate(tls_->native_handle()) != nullptr;
                            if (!error) return read_head();
                            log::debug("TLS with a client failed: " + error.message());
                            linger();
                          }));
  }

  void read_head() {
    head_ = {};
    const Completion done = after_client([this](error_code error, size_t size) {
      if (error == asio::error::not_found) {
        return refuse(text_response(
            431, fmt::format("A request's head may have {} bytes.", web_limits::kHeadBytes)));
      }
      if (error) return finish();
      std::optional<HttpResponse> refusal = parse_head({input_.data(), size}, head_);
      input_.erase(0, size);
      refusal ? refuse(std::move(*refusal)) : start_answer();
    });
    with_stream([&](auto& stream) {
      asio::async_read_until(stream, asio::dynamic_buffer(input_, web_limits::kHeadBytes),
                             end_of_head, done);
    });
  }

  void start_answer() {
    answering_ =
        std::thread([self = shared_from_this(), work = asio::make_work_guard(executor_)]() mutable {
          Session& session = *self;
          const Next next = session.answer();
          session.on_socket_thread([self = std::move(self), next] {
            self->answering_.join();
            std::invoke(next, *self);
          });
        });
  }

  void await_next_request() {
    const auto begin = [this] {
      tcp_.expires_after(web_limits::kRequestTime);
      read_head();
    };
    if (!input_.empty()) return begin();
    tcp_.expires_after(web_limits::kIdleTime);
    read_some(begin);
  }

  void refuse(HttpResponse refusal) {
    refusal.closes_connection = true;
    write(serialized(refusal, head_), after_client([this](error_code error, size_t) {
            if (!error) finish();
          }));
  }

  void finish() {
    if (!tls_) return linger();
    tcp_.expires_after(web_limits::kLingerTime);
    tls_->async_shutdown([done = after_client([this](error_code, size_t) { linger(); })](
                             error_code error) { done(error, 0); });
  }

  // Ends the output and drains the input for a moment, lest a reset overtake the last response.
  void linger() {
    error_code ignored;
    tcp_.socket().shutdown(tcp::socket::shutdown_send, ignored);
    tcp_.expires_after(web_limits::kLingerTime);
    drain_until(Clock::now() + web_limits::kLingerTime);
  }

  // The stream's own limit ends only a read that has to wait.
  void drain_until(Time end) {
    tcp_.async_read_some(asio::buffer(piece_), after_client([this, end](error_code error, size_t) {
                           if (!error && Clock::now() < end) drain_until(end);
                         }));
  }

  // The next steps run on the request's thread, and leave the socket to the other.

  using Next = void (Session::*)();

  Next answer() {
    try {
      HttpResponse response = service_.answer(plain_request(head_, closed_.get_token()), *this);
      if (!wants_more(head_)) response.closes_connection = true;
      if (!send(response)) return &Session::close;
      return response.closes_connection ? &Session::finish : &Session::await_next_request;
    } catch (const std::exception& error) {
      log::warn(std::string("a request failed: ") + error.what());
      return &Session::close;
    }
  }

  // After a failure the last chunk is withheld, so the client cannot take a part for the whole.
  bool send(const HttpResponse& response) {
    const Time deadline = Clock::now() + web_limits::kResponseTime;
    bool open = true;
    const auto put = [&](std::string bytes) {
      open = open && wait_for([&](const Completion& done) {
               tcp_.expires_at(deadline);
               write(std::move(bytes), after_client(done));
             });
      return open;
    };
    put(serialized(response, head_));
    if (!open || !response.stream || head_.method() == http::verb::head) return open;

    const bool chunked = head_.version() == kHttp11;
    response.stream([&](std::string_view piece) {
      if (piece.empty()) return open;  // an empty chunk would end the body
      return put(chunked ? beast::buffers_to_string(http::make_chunk(asio::buffer(piece)))
                         : std::string(piece));
    });
    if (open && still_connected()) response.sent();
    return chunked ? put(beast::buffers_to_string(http::make_chunk_last())) : open;
  }

  // A small response fits in the socket's buffer even if nobody is left to read it, but is then
  // answered with a reset.
  bool still_connected() {
    return wait_for([this](const Completion& done) {
      error_code error;
      tcp_.socket().remote_endpoint(error);
      done(error, 0);
    });
  }

  // Starts an operation on the sockets' thread. Returns whether it succeeded.
  bool wait_for(const std::function<void(const Completion&)>& operation) {
    auto outcome = std::make_shared<std::promise<bool>>();
    std::future<bool> succeeded = outcome->get_future();
    on_socket_thread([&operation, outcome = std::move(outcome)] {
      operation([outcome](error_code error, size_t) { outcome->set_value(!error); });
    });
    return succeeded.get();
  }

  // What the steps have in common.

  void on_socket_thread(std::function<void()> task) { asio::post(executor_, std::move(task)); }

  // The handler of an operation that waits for the client.
  Completion after_client(Completion next) {
    waiting_since_ = Clock::now();
    return [self = shared_from_this(), next = std::move(next)](error_code error, size_t size) {
      self->waiting_since_ = Time::max();
      next(error, size);
    };
  }

  template <typename Operation>
  void with_stream(const Operation& operation) {
    tls_ ? operation(*tls_) : operation(tcp_);
  }

  // Calls `next` once at least one more byte is in the input.
  void read_some(std::function<void()> next) {
    const Completion done =
        after_client([this, next = std::move(next)](error_code error, size_t size) {
          input_.append(piece_.data(), size);
          error ? finish() : next();
        });
    with_stream([&](auto& stream) { stream.async_read_some(asio::buffer(piece_), done); });
  }

  void write(std::string bytes, const Completion& done) {
    output_ = std::move(bytes);
    with_stream([&](auto& stream) { asio::async_write(stream, asio::buffer(output_), done); });
  }

  const Executor executor_;
  HttpServer::Service service_;
  TcpStream tcp_;
  std::optional<asio::ssl::stream<TcpStream&>> tls_;
  Peer peer_;
  std::set<Session*>& open_sessions_;
  std::atomic<Time> waiting_since_{Time::max()};
  std::stop_source closed_;

  std::array<char, 2048> piece_{};
  std::string input_;
  RequestHead head_;
  std::thread answering_;
  std::string output_;
};

std::string_view listen_remedy(int error) {
  if (error == EADDRINUSE) {
    return "stop the program that has the port, or choose another with --web.listen-address";
  }
  if (error == EACCES) return "choose a port above 1023 with --web.listen-address";
  return "give --web.listen-address an address of this host";
}

// The addresses to try, best first.
std::vector<tcp::endpoint> endpoints_of(const ListenAddress& address, const Executor& executor) {
  asio::ip::basic_resolver<tcp, Executor> resolver(executor);
  error_code error;
  const auto found = resolver.resolve(address.host, address.port,
                                      resolver.passive | resolver.numeric_service, error);
  if (error) {
    throw Error(fmt::format("cannot listen on {}: {}; {}", printable(address.text), error.message(),
                            listen_remedy(0)));
  }
  // IPv6's wildcard covers both families. For a name such as localhost, clients expect IPv4.
  std::vector<tcp::endpoint> endpoints(found.begin(), found.end());
  std::stable_partition(endpoints.begin(), endpoints.end(), [&](const tcp::endpoint& endpoint) {
    return endpoint.address().is_v6() == address.host.empty();
  });
  return endpoints;
}

Acceptor listen_on(const ListenAddress& address, const Executor& executor) {
  int error = EADDRNOTAVAIL;
  for (const tcp::endpoint& endpoint : endpoints_of(address, executor)) {
    try {
      Acceptor acceptor(executor, endpoint.protocol());
      ::fcntl(acceptor.native_handle(), F_SETFD, FD_CLOEXEC);
      acceptor.set_option(Acceptor::reuse_address(true));
      if (endpoint.address().is_v6()) acceptor.set_option(asio::ip::v6_only(false));
      acceptor.bind(endpoint);
      acceptor.listen();
      return acceptor;
    } catch (const boost::system::system_error& failure) {
      error = failure.code().value();
      if (error != EADDRNOTAVAIL && error != EAFNOSUPPORT) break;
    }
  }
  throw system_failure("listen on " + address.text, error, listen_remedy(error));
}

}  // namespace

class HttpServer::Listener {
 public:
  explicit Listener(const ListenAddress& address)
      : acceptor_(listen_on(address, context_.get_executor())),
        endpoint_(acceptor_.local_endpoint()) {}

  ~Listener() {
    if (!thread_.joinable()) return;
    asio::post(context_, [this] {
      acceptor_.close();
      pause_.cancel();
      while (!sessions_.empty()) (*sessions_.begin())->close();
    });
    thread_.join();
  }

  const tcp::endpoint& endpoint() const { return endpoint_; }

  void start(std::function<Service()> service) {
    service_ = std::move(service);
    accept();
    thread_ = std::thread([this] { run(); });
  }

 private:
  // An exception, as for want of memory or of a thread, ends only the connection that it is about.
  void run() {
    while (!context_.stopped()) {
      try {
        context_.run();
      } catch (const std::exception& error) {
        log::warn(std::string("a connection failed: ") + error.what());
      }
    }
  }

  void accept() {
    acceptor_.async_accept([this](error_code error, TcpStream::socket_type socket) {
      if (!acceptor_.is_open()) return;
      if (error) {
        // Out of descriptors or memory: do not spin.
        pause_.expires_after(std::chrono::milliseconds(100));
        pause_.async_wait([this](error_code) { accept(); });
        return;
      }
      accept();
      if (make_room()) std::make_shared<Session>(std::move(socket), sessions_)->start(service_);
    });
  }

  // At the limit, a new connection replaces the one that has waited longest for its client.
  bool make_room() {
    if (sessions_.size() < web_limits::kConnections) return true;
    Session* stalest = *std::ranges::min_element(sessions_, {}, &Session::waiting_since);
    if (stalest->waiting_since() == Time::max()) return false;
    stalest->close();
    return true;
  }

  std::function<Service()> service_;
  std::set<Session*> sessions_;  // the open ones
  asio::io_context context_{1};
  Acceptor acceptor_;
  const tcp::endpoint endpoint_;
  asio::basic_waitable_timer<Clock, asio::wait_traits<Clock>, Executor> pause_{context_};
  std::thread thread_;
};

HttpServer::HttpServer(const ListenAddress& address)
    : listener_(std::make_unique<Listener>(address)) {}

HttpServer::~HttpServer() = default;

std::string HttpServer::address() const {
  std::ostringstream text;
  text << listener_->endpoint();
  return std::move(text).str();
}

void HttpServer::start(std::function<Service()> service) { listener_->start(std::move(service)); }

}  // namespace pmuscope

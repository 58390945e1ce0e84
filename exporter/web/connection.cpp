#include "web/connection.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/log.h"

namespace pmuscope {

Connection::Connection(Fd socket) : socket_(std::move(socket)) {
  const int on = 1;
  ::setsockopt(socket_.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  // Otherwise the kernel holds megabytes for a client that does not read, charged to our cgroup.
  const int unsent_bytes = 64 << 10;
  ::setsockopt(socket_.get(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &unsent_bytes, sizeof unsent_bytes);
}

bool Connection::wait_for(short events) {
  const Time now = Clock::now();
  if (now >= deadline_ || interrupted_) return false;
  const auto timeout = std::chrono::ceil<std::chrono::milliseconds>(deadline_ - now);
  pollfd watched{.fd = socket(), .events = events};
  waiting_since_ = now;
  const int ready = ::poll(&watched, 1, static_cast<int>(timeout.count()));
  waiting_since_ = Time::max();
  return ready > 0 || (ready < 0 && errno == EINTR);
}

bool Connection::should_retry(int result, short plain_events) {
  if (!tls_) return result < 0 && errno == EAGAIN && wait_for(plain_events);
  const int error = SSL_get_error(tls_.get(), result);
  if (error == SSL_ERROR_WANT_READ) return wait_for(POLLIN);
  if (error == SSL_ERROR_WANT_WRITE) return wait_for(POLLOUT);
  if (const char* reason = ERR_reason_error_string(ERR_get_error())) {
    log::debug(std::string("TLS with a client failed: ") + reason);
  }
  SSL_set_quiet_shutdown(tls_.get(), 1);
  return false;
}

bool Connection::peek(char& first) {
  while (true) {
    const auto size = static_cast<int>(::recv(socket(), &first, 1, MSG_PEEK));
    if (size > 0) return true;
    if (!should_retry(size, POLLIN)) return false;
  }
}

bool Connection::start_tls(SSL_CTX& context) {
  tls_.reset(SSL_new(&context));
  if (!tls_ || SSL_set_fd(tls_.get(), socket()) != 1) return false;
  while (true) {
    ERR_clear_error();
    const int result = SSL_accept(tls_.get());
    if (result == 1) return true;
    if (!should_retry(result, POLLIN)) return false;
  }
}

bool Connection::read(std::string& buffer) {
  std::array<char, 2048> piece;
  while (!interrupted_) {
    if (tls_) ERR_clear_error();
    const int size = tls_ ? SSL_read(tls_.get(), piece.data(), piece.size())
                          : static_cast<int>(::recv(socket(), piece.data(), piece.size(), 0));
    if (size > 0) {
      buffer.append(piece.data(), static_cast<size_t>(size));
      return true;
    }
    if (!should_retry(size, POLLIN)) break;
  }
  return false;
}

bool Connection::write(std::string_view data) {
  while (!data.empty()) {
    const size_t most = std::min<size_t>(data.size(), 1 << 20);
    if (tls_) ERR_clear_error();
    const int size = tls_ ? SSL_write(tls_.get(), data.data(), static_cast<int>(most))
                          : static_cast<int>(::send(socket(), data.data(), most, MSG_NOSIGNAL));
    if (size > 0) {
      data.remove_prefix(static_cast<size_t>(size));
    } else if (!should_retry(size, POLLOUT)) {
      return false;
    }
  }
  return true;
}

bool Connection::was_reset() const {
  pollfd watched{.fd = socket()};
  return ::poll(&watched, 1, 0) > 0;
}

void Connection::finish() {
  if (tls_) SSL_shutdown(tls_.get());
  tls_.reset();
  ::shutdown(socket(), SHUT_WR);
  allow(std::chrono::seconds(1));
  std::string unwanted;
  while (Clock::now() < deadline_ && read(unwanted)) unwanted.clear();
}

void Connection::interrupt() {
  interrupted_ = true;
  ::shutdown(socket(), SHUT_RDWR);
}

}  // namespace pmuscope

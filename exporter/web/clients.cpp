#include "web/clients.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

#include "base/error.h"
#include "base/log.h"
#include "web/client_limits.h"

namespace pmuscope {

Clients::Clients(const Fd& listener, std::function<void(Connection&)> serve)
    : listener_(listener), serve_(std::move(serve)), stop_event_(::eventfd(0, EFD_CLOEXEC)) {
  if (!stop_event_) throw system_failure("make an eventfd", errno, "raise `ulimit -n`");
  std::signal(SIGPIPE, SIG_IGN);  // OpenSSL writes without MSG_NOSIGNAL
  acceptor_ = std::thread([this] { accept_until_stopped(); });
}

Clients::~Clients() {
  ::eventfd_write(stop_event_.get(), 1);
  acceptor_.join();
  {
    const std::lock_guard lock(mutex_);
    for (Client& client : clients_) {
      if (client.connection) client.connection->interrupt();
    }
  }
  for (Client& client : clients_) client.thread.join();
}

void Clients::accept_until_stopped() {
  std::array<pollfd, 2> watched{
      {{.fd = stop_event_.get(), .events = POLLIN}, {.fd = listener_.get(), .events = POLLIN}}};
  while (::poll(watched.data(), watched.size(), -1) < 0 || watched[0].revents == 0) {
    Fd socket(::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
    if (socket) {
      admit(std::move(socket));
    } else if (errno != EAGAIN && errno != ECONNABORTED) {
      ::poll(watched.data(), 1, 100);  // out of descriptors or memory: do not spin
    }
  }
}

void Clients::admit(Fd socket) {
  std::unique_lock lock(mutex_);
  join_served();
  if (clients_.size() >= web_limits::kConnections) {
    const auto stalest = std::ranges::min_element(
        clients_, {}, [](const Client& client) { return client.connection->waiting_since(); });
    if (stalest->connection->waiting_since() == Time::max()) return;
    stalest->connection->interrupt();
    if (!served_.wait_for(lock, std::chrono::seconds(1), [&] { return !stalest->connection; })) {
      return;
    }
    join_served();
  }
  Client& client = clients_.emplace_back();
  client.connection.emplace(std::move(socket));
  try {
    client.thread = std::thread([this, &client] { run(client); });
  } catch (const std::system_error& error) {
    log::debug(std::string("no thread for a connection: ") + error.what());
    clients_.pop_back();
  }
}

void Clients::run(Client& client) {
  try {
    serve_(*client.connection);
  } catch (const std::exception& error) {
    log::warn(std::string("a request failed: ") + error.what());
  }
  client.connection->finish();
  const std::lock_guard lock(mutex_);
  client.connection.reset();
  served_.notify_one();
}

void Clients::join_served() {
  clients_.remove_if([](Client& client) {
    if (!client.connection) client.thread.join();
    return !client.connection;
  });
}

}  // namespace pmuscope

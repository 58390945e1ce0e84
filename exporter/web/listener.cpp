#include "web/listener.h"

#include <fmt/core.h>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>

#include "base/error.h"
#include "base/text.h"
#include "web/server.h"

namespace pmuscope {
namespace {

struct HostAndPort {
  std::string host;
  std::string port;
};

HostAndPort split_address(const std::string& address) {
  const size_t colon = address.rfind(':');
  HostAndPort parts{address.substr(0, colon), address.substr(colon + 1)};
  const bool bracketed = parts.host.starts_with('[') && parts.host.ends_with(']');
  if (bracketed) parts.host = parts.host.substr(1, parts.host.size() - 2);
  if (colon == address.npos || !parse_integer<uint16_t>(parts.port) ||
      parts.host.find_first_of(bracketed ? "[]/ " : "[]/ :") != address.npos) {
    throw UsageError(fmt::format(
        "\"{}\" is not an address to listen on; write [HOST]:PORT with a port up to 65535, as in "
        ":19468, 127.0.0.1:19468 or [::1]:19468",
        printable(address)));
  }
  return parts;
}

// Returns 0 or an errno.
int try_listen(const addrinfo& address, Fd& listener) {
  listener = Fd(::socket(address.ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (!listener) return errno;
  const int on = 1;
  const int off = 0;
  ::setsockopt(listener.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  if (address.ai_family == AF_INET6) {
    ::setsockopt(listener.get(), IPPROTO_IPV6, IPV6_V6ONLY, &off, sizeof off);
  }
  const bool listening = ::bind(listener.get(), address.ai_addr, address.ai_addrlen) == 0 &&
                         ::listen(listener.get(), SOMAXCONN) == 0;
  return listening ? 0 : errno;
}

std::string_view listen_remedy(int error) {
  if (error == EADDRINUSE) {
    return "stop the program that has the port, or choose another with --web.listen-address";
  }
  if (error == EACCES) return "choose a port above 1023 with --web.listen-address";
  return "give --web.listen-address an address of this host";
}

}  // namespace

void validate_listen_address(const std::string& address) { split_address(address); }

Fd listen_on(const std::string& address) {
  const auto [host, port] = split_address(address);
  const addrinfo hints{.ai_flags = AI_PASSIVE | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const int status =
      ::getaddrinfo(host.empty() ? nullptr : host.c_str(), port.c_str(), &hints, &found);
  if (status != 0) {
    throw Error(fmt::format("cannot listen on {}: {}; {}", printable(address),
                            ::gai_strerror(status), listen_remedy(0)));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, ::freeaddrinfo);

  // IPv6's wildcard covers both families. For a name such as localhost, clients expect IPv4.
  const auto families =
      host.empty() ? std::array{AF_INET6, AF_INET} : std::array{AF_INET, AF_INET6};
  int error = EADDRNOTAVAIL;
  const auto may_try_another = [&] { return error == EADDRNOTAVAIL || error == EAFNOSUPPORT; };
  for (const int family : families) {
    for (const addrinfo* entry = found; entry && may_try_another(); entry = entry->ai_next) {
      if (entry->ai_family != family) continue;
      Fd listener;
      error = try_listen(*entry, listener);
      if (error == 0) return listener;
    }
  }
  throw system_failure("listen on " + address, error, listen_remedy(error));
}

std::string bound_address(const Fd& socket) {
  sockaddr_storage storage{};
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  ::getsockname(socket.get(), address, &size);
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  ::getnameinfo(address, size, host.data(), host.size(), port.data(), port.size(),
                NI_NUMERICHOST | NI_NUMERICSERV);
  return storage.ss_family == AF_INET6 ? fmt::format("[{}]:{}", host.data(), port.data())
                                       : fmt::format("{}:{}", host.data(), port.data());
}

}  // namespace pmuscope

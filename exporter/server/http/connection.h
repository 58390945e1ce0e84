#pragma once

#include <string>

#include "base/duration.h"

namespace pmuscope {

// What a connection says of its client.
struct Peer {
  std::string address;  // as text; an IPv4 address is never in IPv6's form
  bool gave_certificate = false;
};

// A client's connection, as far as any thread may use it.
class Connection {
 public:
  virtual ~Connection() = default;

  // It does not change once a request has been read.
  virtual const Peer& peer() const = 0;

  // Since when it has been waiting for the client to send or read; Time::max() if it is not.
  virtual Time waiting_since() const = 0;

  // Closes it soon, and does not wait for that.
  virtual void interrupt() = 0;
};

}  // namespace pmuscope

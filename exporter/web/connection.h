#pragma once

#include <openssl/ssl.h>

#include <atomic>
#include <memory>
#include <string>
#include <string_view>

#include "base/duration.h"
#include "base/fd.h"

namespace pmuscope {

// A client's non-blocking socket, plain or TLS. One thread reads and writes; each such call
// returns false once the client has gone or the deadline has passed.
class Connection {
 public:
  explicit Connection(Fd socket);

  void allow(Duration time) { deadline_ = Clock::now() + time; }

  // Waits for the client's first byte and leaves it unread.
  bool peek(char& first);
  bool start_tls(SSL_CTX& context);

  // Appends at least one byte.
  bool read(std::string& buffer);
  bool write(std::string_view data);

  // Whether the client has refused what was written, as it does once it has closed.
  bool was_reset() const;

  // Ends the output and drains the input for a moment, lest a reset overtake the last response.
  void finish();

  int socket() const { return socket_.get(); }

  // Any thread may call the rest.

  void interrupt();
  bool interrupted() const { return interrupted_; }

  // Since when it has been waiting for the client; Time::max() if it is not.
  Time waiting_since() const { return waiting_since_; }

 private:
  bool wait_for(short events);

  // Whether a call that gave this result should be repeated, after waiting until it may succeed.
  bool should_retry(int result, short plain_events);

  Fd socket_;
  std::unique_ptr<SSL, void (*)(SSL*)> tls_{nullptr, SSL_free};
  Time deadline_;
  std::atomic<Time> waiting_since_{Time::max()};
  std::atomic<bool> interrupted_{false};
};

}  // namespace pmuscope

#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <thread>

#include "base/fd.h"
#include "web/connection.h"

namespace pmuscope {

// Accepts connections and gives each a thread, which sleeps in poll() while it has nothing to do.
// At the limit, a new connection replaces the one that has waited longest for its client.
class Clients {
 public:
  Clients(const Fd& listener, std::function<void(Connection&)> serve);
  ~Clients();  // interrupts every connection

 private:
  struct Client {
    std::optional<Connection> connection;  // empty once it is served
    std::thread thread;
  };

  void accept_until_stopped();
  void admit(Fd socket);
  void run(Client& client);
  void join_served();

  const Fd& listener_;
  const std::function<void(Connection&)> serve_;
  const Fd stop_event_;
  std::mutex mutex_;
  std::condition_variable served_;
  std::list<Client> clients_;
  std::thread acceptor_;
};

}  // namespace pmuscope

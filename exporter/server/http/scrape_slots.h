#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <stop_token>
#include <vector>

#include "server/http/connection.h"

namespace pmuscope {

// Bounds the scrapes in progress, and so their memory, without letting stalled ones block the rest.
class ScrapeSlots {
 public:
  using Slot = std::shared_ptr<void>;  // given back with its last copy

  // Waits for a slot: first come, first served. Null if none came free in time. A full queue loses
  // its oldest request, which is the likeliest to have been given up.
  Slot take(Connection& connection, const std::stop_token& stop);

  size_t waiting();

 private:
  struct Holder {
    Connection* connection;
    bool interrupted = false;
  };

  void give_back(Connection* connection);
  void wake_first();
  void interrupt_stalled();

  std::mutex mutex_;
  std::vector<Holder> holders_;
  std::deque<std::condition_variable*> waiters_;  // each sleeps on its own, oldest first
  size_t stalled_in_a_row_ = 0;
};

}  // namespace pmuscope

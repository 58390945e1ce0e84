#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

#include "web/connection.h"

namespace pmuscope {

// Bounds the scrapes in progress, and so their memory, without letting stalled ones block the rest.
class ScrapeSlots {
 public:
  using Slot = std::shared_ptr<void>;  // given back with its last copy

  // Waits for a slot, newest request first: the oldest are the likeliest to have been given up.
  // Null if none came free in time.
  Slot take(Connection& connection);

 private:
  void interrupt_stalled();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Connection*> holders_;
  std::vector<Connection*> waiters_;
};

}  // namespace pmuscope

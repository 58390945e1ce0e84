#include "web/scrape_slots.h"

#include <algorithm>

#include "web/client_limits.h"

namespace pmuscope {

ScrapeSlots::Slot ScrapeSlots::take(Connection& connection) {
  const Time deadline = Clock::now() + web_limits::kQueueTime;
  std::unique_lock lock(mutex_);
  waiters_.push_back(&connection);
  const auto is_next = [&] { return waiters_.back() == &connection; };
  const auto may_go = [&] { return is_next() && holders_.size() < web_limits::kScrapes; };
  const auto must_leave = [&] {
    const bool crowded_out =
        waiters_.size() > web_limits::kQueuedScrapes && waiters_.front() == &connection;
    return crowded_out || connection.interrupted() || Clock::now() >= deadline;
  };
  if (waiters_.size() > web_limits::kQueuedScrapes) changed_.notify_all();
  while (!may_go() && !must_leave()) {
    if (is_next()) interrupt_stalled();
    changed_.wait_for(lock, web_limits::kStallTime / 2);
  }
  const bool granted = may_go() && !connection.interrupted();
  std::erase(waiters_, &connection);
  changed_.notify_all();
  if (!granted) return nullptr;
  holders_.push_back(&connection);
  lock.unlock();
  return {&connection, [this](Connection* holder) {
            const std::lock_guard guard(mutex_);
            std::erase(holders_, holder);
            changed_.notify_all();
          }};
}

void ScrapeSlots::interrupt_stalled() {
  Connection* stalest = *std::ranges::min_element(holders_, {}, &Connection::waiting_since);
  if (stalest->waiting_since() < Clock::now() - web_limits::kStallTime) stalest->interrupt();
}

}  // namespace pmuscope

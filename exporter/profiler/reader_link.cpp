#include "profiler/reader_link.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <array>

#include "base/error.h"
#include "base/log.h"

namespace pmuscope {
namespace {

constexpr Duration kLongestSilence = std::chrono::minutes(1);
constexpr Duration kLongestCatchUp = std::chrono::seconds(2);
constexpr Duration kOrderSpacing = std::chrono::seconds(5);
// A reader that ends is started again after a pause, which doubles while that keeps happening.
constexpr Duration kLeastPause = std::chrono::seconds(1);
constexpr Duration kMostPause = std::chrono::seconds(32);
constexpr Duration kHealthyLife = std::chrono::minutes(5);

}  // namespace

ReaderLink::ReaderLink(const ReaderKeeper& keeper, Engine& engine, Take take)
    : keeper_(keeper),
      engine_(engine),
      take_(std::move(take)),
      wake_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void ReaderLink::run(const std::stop_token& stop) {
  const std::stop_callback wake(stop, [this] { ::eventfd_write(wake_.get(), 1); });
  for (Duration pause = kLeastPause; !stop.stop_requested();
       pause = std::min(2 * pause, kMostPause)) {
    const Time began = Clock::now();
    try {
      converse(keeper_.start_reader(engine_.profile_ring_fd()), stop);
    } catch (const std::exception& error) {
      if (Clock::now() > began + kHealthyLife) pause = kLeastPause;
      log::warn(fmt::format(
          "the reader of stacks has stopped: {}; counting goes on, and it starts again in {} s",
          error.what(), to_seconds(pause)));
    }
    take_(std::nullopt);
    std::unique_lock lock(mutex_);
    health_.reader_is_up = false;
    changed_.notify_all();
    changed_.wait_for(lock, stop, pause, [] { return false; });
    ++health_.reader_restarts;
  }
}

// Returns what it may spend from now on.
double ReaderLink::note(const ReaderMessage& message, double cpu_seconds) {
  if (!message.error.empty()) throw Error(message.error);
  take_(message.batch);
  // Its start costs the same whatever the price of samples is.
  const double allowance = engine_.charge_reader(health_.reader_is_up ? cpu_seconds : 0);
  const std::scoped_lock lock(mutex_);
  health_.reader_is_up = true;
  health_.reader_seconds += cpu_seconds;
  uint64_t samples = 0;
  if (message.batch) {
    for (const LabelledStack& stack : message.batch->stacks.stacks) samples += stack.count;
  }
  const uint64_t unread = std::min(samples, message.unread_samples);
  health_.unread_samples += unread;
  health_.read_samples += samples - unread;
  if (message.flushed > flushed_) changed_.notify_all();
  flushed_ = std::max(flushed_, std::min(message.flushed, wanted_flush_));
  return allowance;
}

void ReaderLink::converse(const Fd& socket, const std::stop_token& stop) {
  ReaderOrder order{engine_.charge_reader(0)};
  std::array<pollfd, 2> waits = {{{socket.get(), POLLIN}, {wake_.get(), POLLIN}}};
  std::string bytes;
  std::vector<char> block(64 << 10);
  double cpu_seconds = 0;
  for (Time heard = Clock::now(), next_order = heard; !stop.stop_requested();) {
    std::unique_lock lock(mutex_);
    const bool flushes = std::exchange(order.flush, wanted_flush_) != wanted_flush_;
    lock.unlock();
    if (flushes || Clock::now() >= next_order) {
      ::send(socket.get(), &order, sizeof(order), MSG_NOSIGNAL | MSG_DONTWAIT);
      next_order = Clock::now() + kOrderSpacing;
    }
    ::poll(waits.data(), waits.size(), static_cast<int>(1000 * to_seconds(kOrderSpacing)));
    if (eventfd_t count = 0; waits[1].revents != 0) ::eventfd_read(wake_.get(), &count);
    if (waits[0].revents == 0) {
      if (Clock::now() > heard + kLongestSilence) throw Error("it has hung for a minute");
      continue;
    }
    const ssize_t size = ::recv(socket.get(), block.data(), block.size(), MSG_DONTWAIT);
    if (size <= 0) throw Error("its process has ended");
    bytes.append(block.data(), size);
    while (const auto message = take_message(bytes, engine_.profiled_events().size())) {
      const double before = std::exchange(cpu_seconds, std::max(cpu_seconds, message->cpu_seconds));
      order.allowance = note(*message, cpu_seconds - before);
      heard = Clock::now();
    }
  }
}

void ReaderLink::catch_up(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const uint64_t wanted = ++wanted_flush_;
  ::eventfd_write(wake_.get(), 1);
  changed_.wait_for(lock, stop, kLongestCatchUp, [&] { return flushed_ >= wanted; });
}

void ReaderLink::describe(ProfileTotals& totals) const {
  const std::scoped_lock lock(mutex_);
  totals.reader_is_up = health_.reader_is_up;
  totals.reader_restarts = health_.reader_restarts;
  totals.reader_seconds = health_.reader_seconds;
  totals.read_samples = health_.read_samples;
  totals.unread_samples = health_.unread_samples;
}

}  // namespace pmuscope

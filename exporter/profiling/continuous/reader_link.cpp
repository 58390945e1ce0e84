#include "profiling/continuous/reader_link.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>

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

ReaderLink::ReaderLink(const Clocks& clocks, size_t events, Callbacks callbacks)
    : clocks_(clocks),
      events_(events),
      callbacks_(std::move(callbacks)),
      wake_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)),
      pause_(kLeastPause) {}

void ReaderLink::start() {
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void ReaderLink::run(const std::stop_token& stop) {
  const std::stop_callback wake(stop, [this] { ::eventfd_write(wake_.get(), 1); });
  while (!stop.stop_requested()) {
    const Time next = step();
    const auto wait = std::chrono::ceil<std::chrono::milliseconds>(next - clocks_.now());
    std::array<pollfd, 2> waits = {
        {{wake_.get(), POLLIN}, {reader_ ? reader_->socket.get() : -1, POLLIN}}};
    ::poll(waits.data(), waits.size(), std::max(0, static_cast<int>(wait.count())));
    if (eventfd_t count = 0; waits[0].revents != 0) ::eventfd_read(wake_.get(), &count);
  }
}

Time ReaderLink::step() {
  const Time now = clocks_.now();
  if (!reader_ && now < next_start_) return next_start_;
  try {
    if (!reader_) connect(now);
    receive(*reader_, now);
    send_order(*reader_, now);
    return reader_->next_order;
  } catch (const std::exception& error) {
    disconnect(error.what());
    return next_start_;
  }
}

void ReaderLink::connect(Time now) {
  if (std::exchange(started_at_, now)) {
    const std::scoped_lock lock(mutex_);
    ++health_.reader_restarts;
  }
  reader_ = {.socket = callbacks_.start_reader(),
             .order = {.allowance = callbacks_.charge(0)},
             .heard_at = now,
             .next_order = now};
}

void ReaderLink::disconnect(std::string_view cause) {
  reader_.reset();
  const Time now = clocks_.now();
  if (now > *started_at_ + kHealthyLife) pause_ = kLeastPause;
  log::warn(fmt::format(
      "the reader of stacks has stopped: {}; counting goes on, and it starts again in {} s", cause,
      to_seconds(pause_)));
  next_start_ = now + std::exchange(pause_, std::min(2 * pause_, kMostPause));
  callbacks_.take(std::nullopt);
  const std::scoped_lock lock(mutex_);
  health_.reader_is_up = false;
}

void ReaderLink::send_order(Connection& reader, Time now) {
  std::unique_lock lock(mutex_);
  const bool flushes = std::exchange(reader.order.flush, wanted_flush_) != wanted_flush_;
  lock.unlock();
  if (!flushes && now < reader.next_order) return;
  ::send(reader.socket.get(), &reader.order, sizeof(reader.order), MSG_NOSIGNAL | MSG_DONTWAIT);
  reader.next_order = now + kOrderSpacing;
}

// It reads one block at a time, so that a reader that never stops sending still gets its orders.
void ReaderLink::receive(Connection& reader, Time now) {
  std::array<char, 64 << 10> block;
  const ssize_t size = ::recv(reader.socket.get(), block.data(), block.size(), MSG_DONTWAIT);
  if (size < 0 && errno == EAGAIN) {
    if (now > reader.heard_at + kLongestSilence) throw Error("it has hung for a minute");
    return;
  }
  if (size <= 0) throw Error("its process has ended");
  reader.bytes.append(block.data(), size);
  while (const auto message = take_message(reader.bytes, events_)) {
    const double spent = std::max(0.0, message->cpu_seconds - reader.cpu_seconds);
    reader.cpu_seconds += spent;
    reader.order.allowance = note(*message, spent);
    reader.heard_at = now;
  }
}

// Returns what it may spend from now on.
double ReaderLink::note(const ReaderMessage& message, double cpu_seconds) {
  if (!message.error.empty()) throw Error(message.error);
  callbacks_.take(message.batch);
  // Its start costs the same whatever the price of samples is.
  const double allowance = callbacks_.charge(health_.reader_is_up ? cpu_seconds : 0);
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

uint64_t ReaderLink::ask_for_flush() {
  const std::scoped_lock lock(mutex_);
  ::eventfd_write(wake_.get(), 1);
  return ++wanted_flush_;
}

bool ReaderLink::is_flushed(uint64_t flush) const {
  const std::scoped_lock lock(mutex_);
  return flushed_ >= flush;
}

void ReaderLink::catch_up(const std::stop_token& stop) {
  const uint64_t wanted = ask_for_flush();
  std::unique_lock lock(mutex_);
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

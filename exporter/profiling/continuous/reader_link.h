#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "base/clocks.h"
#include "base/fd.h"
#include "profiling/store/function_totals.h"
#include "profiling/symbolizer/protocol.h"

namespace pmuscope {

// Keeps a reader of stacks running, tells it what it may spend, and passes on what it sends.
class ReaderLink {
 public:
  // All are called from step().
  struct Callbacks {
    // Ends the last reader, and returns a socket to a new one. It may throw.
    std::function<Fd()> start_reader;
    // Takes CPU time that the reader has spent, and returns the share of one CPU that it may.
    std::function<double(double seconds)> charge;
    // It is called about each second or more often.
    std::function<void(const std::optional<StackBatch>&)> take;
  };

  // `events` is the number of profiled events. The clocks must outlive it.
  ReaderLink(const Clocks& clocks, size_t events, Callbacks callbacks);

  // Starts a thread that calls step() whenever it is due.
  void start();

  // Does what is due without waiting, and returns when to call it again. It is due sooner if the
  // reader sends something, or a flush is asked for.
  Time step();

  // Asks for the samples up to now, and returns a number for is_flushed().
  uint64_t ask_for_flush();
  bool is_flushed(uint64_t flush) const;

  // Asks for a flush, and waits a moment for it.
  void catch_up(const std::stop_token& stop);

  void describe(ProfileTotals& totals) const;

 private:
  // What is known of the reader that runs now.
  struct Connection {
    Fd socket;
    ReaderOrder order;
    Time heard_at;
    Time next_order;
    std::string bytes;       // the start of a message
    double cpu_seconds = 0;  // as it last said
  };

  void run(const std::stop_token& stop);
  void connect(Time now);
  void send_order(Connection& reader, Time now);
  void receive(Connection& reader, Time now);
  double note(const ReaderMessage& message, double cpu_seconds);
  void disconnect(std::string_view cause);

  const Clocks& clocks_;
  size_t events_;
  Callbacks callbacks_;
  Fd wake_;

  std::optional<Connection> reader_;
  std::optional<Time> started_at_;  // of the last reader
  Time next_start_{};
  Duration pause_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  ProfileTotals health_;
  uint64_t wanted_flush_ = 0;
  uint64_t flushed_ = 0;

  std::jthread thread_;
};

}  // namespace pmuscope

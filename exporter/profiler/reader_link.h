#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "engine/engine.h"
#include "model/function_totals.h"
#include "reader/keeper.h"
#include "reader/protocol.h"

namespace pmuscope {

// Keeps a reader of stacks running, tells it what it may spend, and passes on what it sends.
class ReaderLink {
 public:
  // It is called on this object's thread, about each second or more often.
  using Take = std::function<void(const std::optional<StackBatch>&)>;

  // Both must outlive it.
  ReaderLink(const ReaderKeeper& keeper, Engine& engine, Take take);

  // Waits a moment for the samples up to now.
  void catch_up(const std::stop_token& stop);

  void describe(ProfileTotals& totals) const;

 private:
  void run(const std::stop_token& stop);
  void converse(const Fd& socket, const std::stop_token& stop);
  double note(const ReaderMessage& message, double cpu_seconds);

  const ReaderKeeper& keeper_;
  Engine& engine_;
  Take take_;
  Fd wake_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  ProfileTotals health_;
  uint64_t wanted_flush_ = 0;
  uint64_t flushed_ = 0;

  std::jthread thread_;
};

}  // namespace pmuscope

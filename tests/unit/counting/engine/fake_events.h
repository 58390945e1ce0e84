#pragma once

#include <fcntl.h>
#include <poll.h>

#include <array>
#include <functional>
#include <map>
#include <memory>

#include "events/perf/cpu_counters.h"
#include "events/perf/perf_event.h"

namespace pmuscope::test {

// A perf event on one CPU of the fake kernel.
struct FakeEvent {
  enum class Kind { kHardware, kSoftware, kTimer, kFaults };

  Kind kind = Kind::kTimer;
  int cpu = 0;
  uint64_t period = 0;  // 0 if it never overflows
  uint64_t left = period;
  bool enabled = true;
  bool dead = false;  // its CPU has been offline
  PerfReading reading;
  int interrupts_in_tick = 0;
  std::function<void()> program = [] {};
  Fd other_end;  // of the pipe that stands for its descriptor

  // Counts some events, and calls the program at each overflow. Like the kernel, it throttles a
  // hardware counter that has interrupted too often in this tick. Returns the events lost to that.
  uint64_t add(uint64_t events, int max_interrupts) {
    while (events > 0) {
      if (kind == Kind::kHardware && interrupts_in_tick >= max_interrupts) return events;
      const uint64_t part = period == 0 ? events : std::min(events, left);
      reading.count += part;
      events -= part;
      left -= part;
      if (period == 0 || left > 0) continue;
      left = period;
      ++interrupts_in_tick;
      program();
    }
    return 0;
  }

  bool is_open() const {
    pollfd end{other_end.get()};
    return ::poll(&end, 1, 0) == 0;
  }
};

// The events, by the descriptors that the code under test holds.
class FakeEvents {
 public:
  Fd open(FakeEvent::Kind kind, int cpu, uint64_t period) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) std::abort();
    by_descriptor_[ends[0]] = std::make_shared<FakeEvent>(
        FakeEvent{.kind = kind, .cpu = cpu, .period = period, .other_end = Fd(ends[1])});
    return Fd(ends[0]);
  }

  // Null for an empty descriptor.
  std::shared_ptr<FakeEvent> find(const Fd& descriptor) const {
    return descriptor ? by_descriptor_.at(descriptor.get()) : nullptr;
  }

  // The events of one CPU that have not been closed.
  std::vector<FakeEvent*> on(int cpu) {
    std::erase_if(by_descriptor_, [](const auto& entry) { return !entry.second->is_open(); });
    std::vector<FakeEvent*> found;
    for (const auto& [descriptor, event] : by_descriptor_) {
      if (event->cpu == cpu) found.push_back(event.get());
    }
    return found;
  }

 private:
  std::map<int, std::shared_ptr<FakeEvent>> by_descriptor_;
};

}  // namespace pmuscope::test

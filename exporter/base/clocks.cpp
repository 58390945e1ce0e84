#include "base/clocks.h"

#include <sys/resource.h>

#include <condition_variable>
#include <mutex>

namespace pmuscope {
namespace {

class SystemClocks final : public Clocks {
 public:
  Time now() const override { return Clock::now(); }
  double unix_seconds_at(Time time) const override { return pmuscope::unix_seconds_at(time); }

  Duration time_suspended() const override {
    const Duration since_boot = clock_time(CLOCK_BOOTTIME);
    return since_boot - now().time_since_epoch();
  }

  double cpu_seconds() const override { return own_cpu_seconds(); }

  double children_cpu_seconds() const override {
    rusage children{};
    ::getrusage(RUSAGE_CHILDREN, &children);
    const auto seconds = [](const timeval& time) {
      return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) * 1e-6;
    };
    return seconds(children.ru_utime) + seconds(children.ru_stime);
  }

  void sleep(Duration time, const std::stop_token& stop) override {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  }
};

}  // namespace

Clocks& system_clocks() {
  static SystemClocks clocks;
  return clocks;
}

}  // namespace pmuscope

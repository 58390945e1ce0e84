#include "cli/stat/bpf_counter.h"

#include <utility>

#include "cli/stat/from_totals.h"
#include "cli/target/target.h"

namespace pmuscope {
namespace {

// The size of the table of the target's threads. For any threads beyond it, the events that perf
// has are still counted, unless the kernel hides their switches.
constexpr size_t kMaxStatThreads = 8192;

EngineOptions exact_options(Host host, const std::string& events, const TaskFilter& filter) {
  EngineOptions options;
  options.host = std::move(host);
  options.events = events;
  options.budget.reset();
  options.process_by = PMU_BY_NONE;
  options.filter.depth = 0;
  options.max_threads = kMaxStatThreads;
  options.target = filter;
  return options;
}

Totals zero_totals(const Plan& plan) {
  return {std::vector<std::optional<double>>(plan.events.size()),
          std::vector<double>(plan.groups.size())};
}

}  // namespace

BpfCounter::BpfCounter(Host host, const std::string& events, const TaskFilter& filter)
    : engine_(exact_options(std::move(host), events, filter)),
      follows_cgroup_(filter.kind == PMU_TARGET_CGROUP),
      sum_(zero_totals(engine_.plan())) {
  engine_.start();
}

Time BpfCounter::read(bool was_enabled) {
  const std::shared_ptr<const Report> before = std::exchange(last_reading_, engine_.collect());
  if (!was_enabled) return last_reading_->time;
  const Totals growth = growth_between(*before, *last_reading_);
  for (size_t i = 0; i < growth.events.size(); ++i) {
    if (growth.events[i]) sum_.events[i] = sum_.events[i].value_or(0) + *growth.events[i];
  }
  for (size_t i = 0; i < growth.counted_ns.size(); ++i) sum_.counted_ns[i] += growth.counted_ns[i];
  if (last_reading_->unfollowed > 0 && !std::exchange(has_warned_, true)) {
    mention_unfollowed(follows_cgroup_, last_reading_->unfollowed);
  }
  return last_reading_->time;
}

StatResult BpfCounter::take() {
  return result_of(engine_.plan(), std::exchange(sum_, zero_totals(engine_.plan())));
}

}  // namespace pmuscope

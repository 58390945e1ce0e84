#include "cli/stat/hook_counter.h"

#include <utility>

#include "cli/results/from_totals.h"
#include "cli/target/target.h"

namespace pmuscope {
namespace {

// Those past it are counted all the same, unless the kernel withholds their switches.
constexpr size_t kMaxStatThreads = 8192;

EngineOptions exact_options(Host host, const std::string& events, const TaskFilter& target) {
  EngineOptions options;
  options.host = std::move(host);
  options.events = events;
  options.budget.reset();
  options.process_by = PMU_BY_NONE;
  options.ledger.processes = false;
  options.filter.depth = 0;
  options.max_threads = kMaxStatThreads;
  options.target = target;
  return options;
}

}  // namespace

HookCounter::HookCounter(Host host, const std::string& events, const TaskFilter& target)
    : engine_(exact_options(std::move(host), events, target)),
      follows_cgroup_(target.kind == PMU_TARGET_CGROUP) {
  engine_.start();
}

Time HookCounter::mark(bool wanted) {
  const std::shared_ptr<const Report> before = std::exchange(last_, engine_.collect());
  if (!wanted) return last_->time;
  const Totals growth = growth_between(*before, *last_);
  totals_.events.resize(growth.events.size());
  totals_.counted_ns.resize(growth.counted_ns.size());
  for (size_t i = 0; i < growth.events.size(); ++i) {
    if (growth.events[i]) totals_.events[i] = totals_.events[i].value_or(0) + *growth.events[i];
  }
  for (size_t i = 0; i < growth.counted_ns.size(); ++i)
    totals_.counted_ns[i] += growth.counted_ns[i];
  if (last_->unfollowed > 0 && !std::exchange(has_warned_, true)) {
    mention_unfollowed(follows_cgroup_, last_->unfollowed);
  }
  return last_->time;
}

StatResult HookCounter::take() {
  const Plan& plan = engine_.plan();
  totals_.events.resize(plan.events.size());
  totals_.counted_ns.resize(plan.groups.size());
  return result_of(plan, std::exchange(totals_, {}));
}

}  // namespace pmuscope

#include "stat/counted_run.h"

#include <fmt/core.h>

#include "base/output.h"
#include "engine/host_summary.h"
#include "results/from_totals.h"

namespace pmuscope {
namespace {

// Those past it are counted all the same, unless the kernel withholds their switches.
constexpr size_t kMaxStatThreads = 8192;

}  // namespace

std::unique_ptr<Engine> start_counting(EngineOptions options, const std::string& events,
                                       const Target& target) {
  options.events = events;
  options.budget.reset();
  options.process_by = PMU_BY_NONE;
  options.ledger.processes = false;
  options.filter.depth = 0;
  options.max_threads = kMaxStatThreads;
  options.target = target;
  auto engine = std::make_unique<Engine>(std::move(options));
  engine->start();
  return engine;
}

StatResult count_run(const Subject& subject, Engine& engine, Observation& observation) {
  const std::shared_ptr<const Report> before = engine.collect();
  observation.begin();
  while (observation.wait(std::chrono::hours(1))) {
  }
  const std::shared_ptr<const Report> report = engine.collect();
  if (report->unfollowed_children > 0) {
    tell_user(fmt::format("warning: {} children were not counted, as too many lived at once",
                          report->unfollowed_children));
  }
  StatResult result = result_of(engine.plan(), growth_between(*before, *report));
  result.kernel = kernel_release();
  result.target = subject.describe();
  result.exit_status = observation.own_status();
  // What was running already was counted from one collection to the other.
  result.elapsed_seconds = Measure{subject.command.empty() ? to_seconds(report->time - before->time)
                                                           : observation.seconds()};
  return result;
}

}  // namespace pmuscope

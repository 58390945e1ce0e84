#include "cli/check/check.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"
#include "cli/check/agreement.h"
#include "cli/check/verify.h"
#include "counting/engine/engine.h"
#include "counting/engine/host_summary.h"
#include "profiling/continuous/continuous_sampler.h"
#include "server/metrics/exposition.h"

namespace pmuscope {
namespace {

void print_finding(std::string_view verdict, std::string_view topic, std::string_view text) {
  fmt::print("{:8}{:9}{}\n", verdict, topic, printable(text));
}

// Prints an Error as a finding, so that one run shows all that is wrong.
bool passes(std::string_view topic, const std::function<void()>& trial) {
  try {
    trial();
    return true;
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    print_finding("FAILED", topic, error.what());
    return false;
  }
}

void check_counting(const EngineOptions& options, const std::string& profiled_events) {
  Engine engine(options);
  std::optional<ContinuousSampler> sampler;
  if (options.shares_overflows) sampler.emplace(engine, options, profiled_events);
  const Plan& plan = engine.plan();
  check_metric_names(plan);
  print_finding("ok", "host",
                fmt::format("Linux {}, {}, {} CPUs counted, {} excluded", kernel_release(),
                            plan.cpu_model, engine.collect()->cpus, engine.excluded_cpus().size()));
  print_finding("ok", "BPF", "the programs load and attach");
  print_finding("ok", "cgroups", followed_hierarchy(engine.hierarchy()));
  print_finding("ok", "events", counted_events(plan));
  for (const std::string& line : missing_events(plan)) print_finding("absent", "events", line);
  for (const std::string& line : rotated_groups(plan)) print_finding("note", "groups", line);
}

void check_counts_agree(const EngineOptions& options) {
  verify_counts(options);
  print_finding("ok", "verify",
                fmt::format("the counts above agree within {:.0f}%", 100 * kAgreementLimit));
}

}  // namespace

int run_check(const EngineOptions& options, const std::string& profiled_events,
              const std::function<std::string()>& listen, bool verify) {
  const bool counts = passes("counting", [&] { check_counting(options, profiled_events); });
  const bool listens = passes("port", [&] { print_finding("ok", "port", listen()); });
  const bool agrees = !verify || !counts || passes("verify", [&] { check_counts_agree(options); });
  fmt::print("serve {} start\n", counts && listens ? "can" : "cannot");
  return counts && listens && agrees ? 0 : 1;
}

}  // namespace pmuscope

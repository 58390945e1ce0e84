#include <fmt/core.h>

#include <memory>

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "cli/check/agreement.h"
#include "cli/check/verify.h"
#include "cli/flags/command.h"
#include "cli/serve/serve_options.h"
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

void check_counting(const ServeOptions& options) {
  Engine engine(options.engine);
  std::optional<ContinuousSampler> sampler;
  if (options.profiles()) sampler.emplace(engine, options.engine, options.profiler.events);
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

// Prints a line for each thing that serve needs, and returns the status to exit with.
int run_check(const ServeOptions& options, bool verify) {
  log::configure(options.log_level, options.log_format);
  const std::string& socket = options.names.containers_socket;
  if (!socket.empty()) require_container_engine(socket);
  const bool counts = passes("counting", [&] { check_counting(options); });
  const bool listens =
      passes("port", [&] { print_finding("ok", "port", WebServer(options.web).url()); });
  const bool agrees =
      !verify || !counts || passes("verify", [&] { check_counts_agree(options.engine); });
  fmt::print("serve {} start\n", counts && listens ? "can" : "cannot");
  return counts && listens && agrees ? 0 : 1;
}

}  // namespace

Command check_command() {
  const auto options = std::make_shared<ServeOptions>();
  const auto verify = std::make_shared<bool>(false);
  std::vector<Flag> flags = serve_flags(*options);
  flags.push_back({"--verify", "",
                   "Count a known workload for a few seconds, and compare with the kernel's counts",
                   verify.get()});
  return {.name = "check",
          .summary = "Show what this host can count, and why not the rest",
          .flags = std::move(flags),
          .run = [options, verify] { return run_check(*options, *verify); },
          .reads_config_file = true};
}

}  // namespace pmuscope

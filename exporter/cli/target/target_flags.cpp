#include "cli/target/target_flags.h"

#include <fmt/core.h>

#include <set>

#include "base/error.h"

namespace pmuscope {
namespace {

Flag::Setter set_task_numbers(std::vector<pid_t>& target) {
  return [&target](const std::string& list) {
    constexpr size_t kLargestPid = 1 << 22;  // the kernel's PID_MAX_LIMIT
    std::set<pid_t> numbers;
    for (const std::string& word : comma_separated(list))
      numbers.insert(static_cast<pid_t>(parse_count(word, 1, kLargestPid)));
    target.assign(numbers.begin(), numbers.end());
  };
}

}  // namespace

std::vector<std::string> comma_separated(const std::string& list) {
  std::vector<std::string> words(1);
  for (const char c : list) {
    if (c == ',' || c == '\0') {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  return words;
}

Flag pid_flag(Target& target, const std::string& value_name, const std::string& help) {
  return {.names = "-p,--pid",
          .value_name = value_name,
          .help = help,
          .target = set_task_numbers(target.pids),
          .repeats = true};
}

Flag cgroup_flag(Target& target) {
  return {
      .names = "--cgroup",
      .value_name = "PATH",
      .help = "A cgroup and its descendants, as its label or its directory",
      .target =
          [&target](const std::string& path) {
            if (path.find('\0') != std::string::npos) {
              throw UsageError("give it once; `stat` takes several with -G or --for-each-cgroup");
            }
            target.cgroup = path;
          },
      .repeats = true};
}

std::vector<Flag> with_target_flags(std::vector<Flag> flags, Target& target, HostOptions& host) {
  flags.insert(
      flags.end(),
      {pid_flag(target, "LIST", "Running processes, with the children that they start from now on"),
       {"-t,--tid", "LIST", "Running threads, with all that they start from now on",
        set_task_numbers(target.threads)},
       cgroup_flag(target),
       {"-a,--all-cpus", "", "All work on every CPU", &target.all_cpus},
       {"-C,--cpu", "LIST", "All work on these CPUs, such as 0-3,8",
        [&target](const std::string& list) {
          target.cpus = parse_cpu_list(list);
          if (target.cpus.empty()) throw UsageError("give at least one CPU");
        }},
       {"--kill-children", "", "When the run ends, end all that COMMAND started too",
        &target.kills_children},
       {"COMMAND", "-- COMMAND",
        "A command to run, with all its children; beside another target, it only sets the time",
        &target.command}});
  return with_host_flags(std::move(flags), host);
}

Flag duration_flag(Target& target, const std::string& default_text) {
  return {"--duration", "DURATION", fmt::format("Stop after this long (default: {})", default_text),
          [&target](const std::string& value) {
            target.duration = parse_duration(value);
            if (*target.duration <= Duration::zero()) {
              throw UsageError("give a duration above 0, like 10s");
            }
          }};
}

}  // namespace pmuscope

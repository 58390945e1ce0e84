#include "app/subject_flags.h"

#include <fmt/core.h>

#include "base/error.h"

namespace pmuscope {

std::vector<Flag> with_host_flags(std::vector<Flag> flags, ServeOptions& host) {
  for (Flag& flag : serve_flags(host)) {
    if (flag.names.starts_with("--path.") || flag.names == "--cpus.exclude" ||
        flag.names == "--log.level") {
      flags.push_back(std::move(flag));
    }
  }
  return flags;
}

Flag pid_flag(Subject& subject, const std::string& help) {
  constexpr size_t kLargestPid = 1 << 22;
  return {.names = "-p,--pid",
          .value_name = "N",
          .help = help,
          .target =
              [&subject](const std::string& value) {
                if (value.find_first_of(std::string_view(",\0", 2)) != std::string::npos) {
                  throw UsageError(
                      "give one process; for several, give the cgroup that holds them as --cgroup");
                }
                set_count(subject.pid, 1, kLargestPid)(value);
              },
          .repeats = true};
}

Flag cgroup_flag(Subject& subject) {
  return {"--cgroup", "PATH", "A cgroup and its descendants, as its label or its directory",
          set_text(subject.cgroup)};
}

std::vector<Flag> with_subject_flags(std::vector<Flag> flags, Subject& subject,
                                     ServeOptions& host) {
  flags.insert(
      flags.end(),
      {pid_flag(subject, "A running process, with the children that it starts from now on"),
       cgroup_flag(subject),
       {"--kill-children", "", "When the run ends, end all that COMMAND started too",
        &subject.kills_children},
       {"COMMAND", "-- COMMAND", "A command to run, with all its children", &subject.command}});
  return with_host_flags(std::move(flags), host);
}

Flag duration_flag(Subject& subject, const std::string& default_text) {
  return {"--duration", "DURATION", fmt::format("Stop after this long (default: {})", default_text),
          [&subject](const std::string& value) {
            subject.duration = parse_duration(value);
            if (*subject.duration <= Duration::zero()) {
              throw UsageError("give a duration above 0, like 10s");
            }
          }};
}

}  // namespace pmuscope

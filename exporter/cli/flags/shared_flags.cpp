#include "cli/flags/shared_flags.h"

#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "workloads/cgroups/hierarchy.h"

namespace pmuscope {
namespace {

Flag::Setter set_directory(std::string& target) {
  return [&target](const std::string& value) {
    if (std::error_code error; !std::filesystem::is_directory(value, error)) {
      throw UsageError(fmt::format("'{}' is not a directory; give the mount point", value));
    }
    target = value;
  };
}

ProgramNamer::Mode parse_program_mode(const std::string& text) {
  using enum ProgramNamer::Mode;
  // YAML tools rewrite a bare on or off as true or false.
  const std::string word = text == "true" ? "on" : text == "false" ? "off" : text;
  const std::string mode = parse_choice(word, {"on", "rules", "off"});
  return mode == "on" ? kOn : mode == "rules" ? kRulesOnly : kOff;
}

}  // namespace

Flag sysfs_flag(Host& host) {
  return {"--path.sysfs", "DIR", "Where sysfs is mounted (default /sys)",
          set_directory(host.paths.sysfs)};
}

Flag procfs_flag(Host& host) {
  return {"--path.procfs", "DIR", "Where procfs is mounted (default /proc)",
          set_directory(host.paths.procfs)};
}

Flag cgroupfs_flag(Host& host) {
  return {"--path.cgroupfs", "DIR",
          "Mount point of the cgroup hierarchy to follow (default: detected)",
          [&host](const std::string& value) {
            if (!value.empty()) find_hierarchy(value);  // throws if no hierarchy is mounted there
            host.cgroupfs = value;
          }};
}

Flag excluded_cpus_flag(Host& host) {
  return {"--cpus.exclude", "LIST",
          "CPUs that are never counted or interrupted, or none (default: isolated and nohz_full)",
          [&host](const std::string& value) {
            host.cpus_to_exclude = parse_cpu_list(value == "none" ? "" : value);
          }};
}

Flag log_level_flag(std::string& level) {
  return {"--log.level", "LEVEL", "debug, info, warn or error (default info)",
          set_choice(level, {"debug", "info", "warn", "error"})};
}

Flag program_mode_flag(ProgramNamer& programs) {
  return {"--process.program", "MODE",
          "The program label: on, rules (only by --process.name) or off (default on)",
          [&programs](const std::string& value) { programs.mode = parse_program_mode(value); }};
}

Flag program_name_flag(ProgramNamer& programs) {
  return {
      .names = "--process.name",
      .value_name = "NAME=REGEX",
      .help = "Name programs by their command line; may be repeated, and NAME may use $1",
      .target = [&programs](const std::string& rules) { programs.set_rules(split(rules, '\0')); },
      .repeats = true};
}

NameOptions name_options_from_environment() {
  NameOptions names;
  if (const char* node_name = std::getenv("NODE_NAME")) names.node_name = node_name;
  return names;
}

Flag containers_socket_flag(NameOptions& names) {
  return {"--containers.socket", "PATH", "Docker's or Podman's API socket, for container names",
          [&names](const std::string& value) {
            // Users paste the value of DOCKER_HOST or CONTAINER_HOST, which has the scheme.
            constexpr std::string_view kScheme = "unix://";
            names.containers_socket = value.substr(value.starts_with(kScheme) ? kScheme.size() : 0);
            if (names.containers_socket.find("://") != std::string::npos) {
              throw UsageError(fmt::format(
                  "'{}' is not a Unix socket; give a path, such as /run/docker.sock", value));
            }
          }};
}

void HostOptions::configure_log() const { log::configure(log_level, "logfmt"); }

std::vector<Flag> with_host_flags(std::vector<Flag> flags, HostOptions& options) {
  Host& host = options.host;
  flags.insert(flags.end(), {sysfs_flag(host), procfs_flag(host), cgroupfs_flag(host),
                             excluded_cpus_flag(host), log_level_flag(options.log_level)});
  return flags;
}

}  // namespace pmuscope

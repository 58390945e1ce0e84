#include "workloads/cgroups/unit_name.h"

#include <fmt/core.h>

#include "workloads/cgroups/name_shapes.h"

namespace pmuscope {
namespace {

// systemd numbers a socket's connections and adds the two ends: "1-ADDRESS:PORT-ADDRESS:PORT", or
// "1-PID-UID" on a Unix socket. Later versions put more numbers in.
bool is_connection(std::string_view instance) {
  const auto parts = split(instance, '-');
  if (parts.size() < 2 || !is_number(parts[0])) return false;
  if (parts.size() == 2) return parts[1] == "unknown";
  return parts.back().find(':') != instance.npos || is_made_of(instance, "0123456789-_");
}

// What systemd-run has put after "run-" in one version or another: "rRANDOM", "uBUSNAME",
// "pPID-iID" or the pid alone.
bool is_run_id(std::string_view id) {
  return has_digit(id) &&
         (is_number(id) || is_hex(between("r", id)) || is_number(between("u", id)) ||
          is_made_of(between("p", id), "0123456789-i"));
}

bool is_session_id(std::string_view id) { return is_number(id) || is_number(between("c", id)); }

bool is_container_id(std::string_view id) { return is_hex_id(id, kContainerIdLength); }

// Units that are named PREFIX and then an id.
struct NumberedUnit {
  std::string_view prefix;
  std::string_view type;
  bool (*is_id)(std::string_view);
};

constexpr std::array<NumberedUnit, 6> kNumberedUnits{{
    {"session-", ".scope", is_session_id},
    {"run-", ".scope", is_run_id},
    {"run-", ".service", is_run_id},
    {"podman-", ".scope", is_number},
    {"libpod-conmon-", ".scope", is_container_id},
    {"crio-conmon-", ".scope", is_container_id},
}};

constexpr std::string_view kEscapedDash = "\\x2d";

// libvirt calls a guest "DRIVER-NUMBER-NAME", with another number at each start. Gives NAME.
std::string_view libvirt_guest(std::string_view machine, const std::string& driver) {
  const std::string_view numbered = between(driver + std::string(kEscapedDash), machine);
  const size_t dash = numbered.find(kEscapedDash);
  if (dash == numbered.npos || !is_number(numbered.substr(0, dash))) return {};
  return numbered.substr(dash + kEscapedDash.size());
}

std::string with_plain_dashes(std::string_view escaped) {
  std::string plain;
  for (size_t at = 0; (at = escaped.find(kEscapedDash)) != escaped.npos;) {
    plain.append(escaped.substr(0, at)) += '-';
    escaped.remove_prefix(at + kEscapedDash.size());
  }
  return plain.append(escaped);
}

}  // namespace

bool is_systemd_unit(std::string_view name) {
  constexpr std::array<std::string_view, 5> kTypes{".service", ".scope", ".socket", ".mount",
                                                   ".swap"};
  return std::ranges::any_of(
      kTypes, [&](std::string_view type) { return !between("", name, type).empty(); });
}

std::string stable_unit_name(std::string_view unit) {
  const std::string_view service = between("", unit, ".service");
  if (const size_t at = service.find('@');
      at != service.npos && is_connection(service.substr(at + 1))) {
    return fmt::format("{}@.service", service.substr(0, at));
  }
  for (const auto& [prefix, type, is_id] : kNumberedUnits) {
    if (is_id(between(prefix, unit, type))) return fmt::format("{}*{}", prefix, type);
  }
  if (const auto machine = between("machine-", unit, ".scope"); !machine.empty()) {
    for (const char* driver : {"qemu", "lxc"}) {
      if (const auto guest = libvirt_guest(machine, driver); !guest.empty()) {
        return fmt::format("machine-{1}{0}*{0}{2}.scope", kEscapedDash, driver, guest);
      }
    }
  } else if (const auto name = before_uuid(between("", unit, ".scope")); !name.empty()) {
    return fmt::format("{}-*.scope", name);  // as snap and tmux start their programs
  }
  return std::string(unit);
}

bool is_containers_own_service(std::string_view unit) {
  constexpr std::array<std::string_view, 7> kEngines{
      "containerd", "crio", "docker", "dockerd", "nomad", "podman", "snap.docker.dockerd"};
  const std::string_view service = between("", unit, ".service");
  return !service.empty() && !service.starts_with("user@") &&
         std::ranges::find(kEngines, service) == kEngines.end();
}

std::string machine_of_unit(std::string_view unit) {
  std::string_view machine = between("machine-", unit, ".scope");
  if (const auto guest = libvirt_guest(machine, "lxc"); !guest.empty()) machine = guest;
  if (machine.empty()) machine = between("systemd-nspawn@", unit, ".service");
  return with_plain_dashes(machine);
}

}  // namespace pmuscope

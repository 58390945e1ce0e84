#include "events/perf/denial.h"

#include <fmt/core.h>
#include <linux/capability.h>
#include <sys/resource.h>

#include <cerrno>

#include "base/text.h"

namespace pmuscope {
namespace {

// A hexadecimal field of /proc/self/status; 0 if there is none.
uint64_t status_field(const HostPaths& paths, std::string_view label) {
  const std::string status = read_kernel_file(paths.procfs + "/self/status").value_or("");
  for (const std::string_view line : split(status, '\n')) {
    if (line.starts_with(label)) {
      return parse_integer<uint64_t>(line.substr(label.size()), 16).value_or(0);
    }
  }
  return 0;
}

std::string privilege_advice(int error, const HostPaths& paths) {
  const uint64_t capabilities = status_field(paths, "CapEff:\t");
  const bool admin = (capabilities >> CAP_SYS_ADMIN & 1) != 0;
  const bool perfmon = (capabilities >> CAP_PERFMON & 1) != 0;
  const int paranoid =
      parse_integer<int>(
          read_kernel_file(paths.procfs + "/sys/kernel/perf_event_paranoid").value_or(""))
          .value_or(2);

  if (error != EACCES && status_field(paths, "Seccomp:\t") != 0) {
    if (admin) {
      return "a seccomp filter blocks perf_event_open although the process has the capabilities; "
             "allow the call in the container's profile (systemd: "
             "SystemCallFilter=perf_event_open)";
    }
    return fmt::format(
        "a seccomp filter blocks perf_event_open; {}the default profile of CRI-O and Podman allows "
        "it only with CAP_SYS_ADMIN, so add that (--cap-add SYS_ADMIN; Helm: "
        "legacyCapabilities=true), or allow the call in the profile (systemd: "
        "SystemCallFilter=perf_event_open)",
        perfmon ? "" : "add CAP_PERFMON, which is enough for Docker and containerd; ");
  }
  if (error == ENOSYS) return "this kernel was built without CONFIG_PERF_EVENTS; use another";
  if (error == EACCES && paranoid >= 3 && !admin) {
    return fmt::format(
        "kernel.perf_event_paranoid is {}, at which this kernel asks for CAP_SYS_ADMIN; run as "
        "root, add that capability (Helm: legacyCapabilities=true), or run `sysctl "
        "kernel.perf_event_paranoid=2` and grant CAP_PERFMON",
        paranoid);
  }
  if (!admin && !perfmon) {
    return "the process lacks CAP_PERFMON; run as root, or grant CAP_BPF and CAP_PERFMON";
  }
  return "the process has the capabilities, so a security module (SELinux, AppArmor, lockdown) "
         "or a user namespace denies it; allow perf_event in the policy (SELinux in a container: "
         "the type spc_t), "
         "and run in the host's user namespace";
}

}  // namespace

std::string denial_advice(int error, const HostPaths& paths) {
  if (error == EACCES || error == EPERM || error == ENOSYS) return privilege_advice(error, paths);
  if (error == ENFILE) return "the system's file table is full; raise the sysctl fs.file-max";
  if (error == ENOMEM) return "the kernel has no memory for it; raise the memory limit";
  if (error != EMFILE) return "";
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  return fmt::format(
      "each counter takes a file descriptor on each CPU, and the limit is {}; raise it with "
      "`ulimit -n` or systemd's LimitNOFILE",
      limit.rlim_cur);
}

}  // namespace pmuscope

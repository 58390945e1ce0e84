#include "probe/loader.h"

#include <fmt/core.h>
#include <linux/capability.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>

#include "base/capabilities.h"
#include "base/error.h"
#include "base/log.h"

namespace pmuscope {
namespace {

int print_libbpf(libbpf_print_level level, const char* format, va_list arguments) {
  // The verifier's report is many lines, and is read best as it is.
  return level != LIBBPF_DEBUG && log::debug_enabled() ? std::vfprintf(stderr, format, arguments)
                                                       : 0;
}

std::string_view permission_remedy() {
  if (!has_capability(CAP_SYS_ADMIN) && !(has_capability(CAP_BPF) && has_capability(CAP_PERFMON))) {
    return "run as root, or with the capabilities CAP_BPF and CAP_PERFMON";
  }
  // libbpf has tried to lift the limit if this kernel charges maps to it.
  rlimit memlock{};
  ::getrlimit(RLIMIT_MEMLOCK, &memlock);
  if (memlock.rlim_cur != RLIM_INFINITY &&
      libbpf_probe_bpf_map_type(BPF_MAP_TYPE_ARRAY, nullptr) == 1) {
    return "this kernel charges BPF maps to the locked-memory limit; lift it with `ulimit -l "
           "unlimited` or CAP_SYS_RESOURCE (Helm: legacyCapabilities=true)";
  }
  return "the bpf system call is blocked by seccomp, a security module, kernel lockdown, a user "
         "namespace or `ulimit -l`; allow it for this process";
}

}  // namespace

void prepare_libbpf() {
  libbpf_set_print(print_libbpf);
  if (::access("/sys/kernel/btf/vmlinux", R_OK) != 0) {
    throw system_failure(
        "read the kernel's BTF at /sys/kernel/btf/vmlinux", errno,
        "use Linux 5.10 or later built with CONFIG_DEBUG_INFO_BTF, and mount /sys");
  }
}

void check_load(int result) {
  if (result == 0) return;
  const bool denied = result == -EPERM || (result == -EACCES && !has_capability(CAP_PERFMON));
  throw system_failure(
      "load the BPF programs", -result,
      denied ? permission_remedy()
      : result == -ENOMEM
          ? "raise the memory limit, which includes kernel maps, or count fewer events"
          : "pmuscope needs Linux 5.10 or later; --log.level=debug shows the kernel's report");
}

Link attach(const bpf_program* program) {
  Link link(bpf_program__attach(program));
  if (!link) {
    const int error = errno;
    throw system_failure(fmt::format("attach {}", bpf_program__section_name(program)), error,
                         "check that no security module forbids BPF tracing");
  }
  return link;
}

}  // namespace pmuscope

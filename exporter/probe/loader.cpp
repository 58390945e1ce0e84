#include "probe/loader.h"

#include <fmt/core.h>
#include <link.h>
#include <linux/capability.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <span>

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

// Loading briefly holds two copies of the kernel's types, which sets the peak of resident memory.
// The libraries' pages that starting has touched, most never to be used again, make room for them.
int unmap_read_only_pages(dl_phdr_info* library, size_t /*size*/, void* /*context*/) {
  const auto page = static_cast<uintptr_t>(::sysconf(_SC_PAGESIZE));
  for (const auto& segment : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) != 0) continue;
    const uintptr_t start = library->dlpi_addr + segment.p_vaddr;
    const uintptr_t first = (start + page - 1) / page * page;
    const uintptr_t end = (start + segment.p_filesz) / page * page;
    if (first < end) ::madvise(reinterpret_cast<void*>(first), end - first, MADV_DONTNEED);
  }
  return 0;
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
  ::dl_iterate_phdr(unmap_read_only_pages, nullptr);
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

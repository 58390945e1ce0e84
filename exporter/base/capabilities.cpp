#include "base/capabilities.h"

#include <sys/capability.h>
#include <sys/prctl.h>

#include <cerrno>
#include <memory>

#include "base/error.h"

namespace pmuscope {
namespace {

using CapabilitySet = std::unique_ptr<std::remove_pointer_t<cap_t>, int (*)(void*)>;

}  // namespace

bool has_capability(int capability) {
  const CapabilitySet held(cap_get_proc(), cap_free);
  cap_flag_value_t value = CAP_CLEAR;
  cap_get_flag(held.get(), capability, CAP_EFFECTIVE, &value);
  return value == CAP_SET;
}

void use_permitted_capabilities() {
  const CapabilitySet held(cap_get_proc(), cap_free);
  cap_fill(held.get(), CAP_EFFECTIVE, CAP_PERMITTED);
  // A failure is ignored here. An operation that needs a capability fails later and names it.
  cap_set_proc(held.get());
}

void keep_only_capabilities(const std::vector<int>& capabilities) {
  const CapabilitySet kept(cap_init(), cap_free);
  for (const int capability : capabilities) {
    if (!has_capability(capability)) continue;
    cap_set_flag(kept.get(), CAP_PERMITTED, 1, &capability, CAP_SET);
    cap_set_flag(kept.get(), CAP_EFFECTIVE, 1, &capability, CAP_SET);
  }
  // Without no_new_privs, root would get them all back from exec.
  if (::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || cap_set_proc(kept.get()) != 0) {
    throw system_failure("drop capabilities", errno, "allow the capset and prctl system calls");
  }
}

}  // namespace pmuscope

// The modifiers of an event: :u, :k, :H and the others.

#include <fmt/core.h>

#include "base/error.h"
#include "events/names/entry.h"
#include "events/plan/stem.h"

namespace pmuscope {
namespace {

// Empty if all modes are counted.
std::string mode_letters(const Modifiers& asked) {
  if (asked.user && asked.kernel) return "";
  return std::string(asked.user ? "u" : "") + (asked.kernel ? "k" : "") +
         (asked.hypervisor ? "h" : "");
}

std::string host_or_guest_letter(const Modifiers& asked) {
  if (asked.host == asked.guest) return "";
  return asked.host ? "H" : "G";
}

// As in the kernel, a clock's count ignores the mode, and every context switch is in kernel mode.
// So those modifiers are dropped. Any other combination needs perf's counter in place of the hook.
void normalize_modes_of_hook(Modifiers& asked, ResolvedEvent& event) {
  if (!has_hook(event.builtin) || !event.builtin->perf_config || mode_letters(asked).empty())
    return;
  if (event.builtin->is_time || asked.kernel) {
    asked.user = asked.kernel = asked.hypervisor = false;
  } else {
    event.forms = {*perf_form(*event.builtin)};
    event.builtin = nullptr;
  }
}

void restrict_modes(const Modifiers& asked, ResolvedEvent& event) {
  const std::string modes = mode_letters(asked);
  const std::string letters = modes + host_or_guest_letter(asked);
  event.names_host_or_guest = asked.host || asked.guest;
  if (letters.empty()) return;
  event.builtin = nullptr;  // only a counter tells the modes apart
  event.name += (event.name.ends_with('/') ? "" : ":") + letters;
  for (Form& form : event.forms) {
    for (Form::Part& part : form.parts) {
      part.encoding.exclude_kernel = !modes.empty() && !asked.kernel;
      part.encoding.exclude_user = !modes.empty() && !asked.user;
      part.encoding.with_hypervisor = !modes.empty() && asked.hypervisor;
      part.encoding.exclude_guest = asked.host && !asked.guest;
      part.encoding.exclude_host = asked.guest && !asked.host;
      part.text += ":" + letters;
    }
  }
}

// promtool takes "_h" for hours, so :h, :H and :G are spelt out.
std::string stem_with_modifiers(const std::string& plain_name, const Modifiers& asked) {
  std::string stem = stem_of(plain_name);
  for (const char letter : mode_letters(asked)) {
    stem += letter == 'h' ? "_hypervisor" : std::string{'_', letter};
  }
  if (asked.host != asked.guest) stem += asked.host ? "_host" : "_guest";
  return stem;
}

}  // namespace

void apply_modifiers(const EventSpec& spec, const Machine& machine, ResolvedEvent& event) {
  Modifiers asked = spec.modifiers;
  normalize_modes_of_hook(asked, event);
  if (takes_no_counter(event.builtin) && (!mode_letters(asked).empty() || !spec.stem.empty())) {
    throw UsageError(fmt::format(
        "'{}' is not read from a counter, so it takes no :u, :k or name=; list it alone",
        spec.head));
  }
  // Software events and tracepoints always happen on the host.
  if (!event.hardware && asked.guest && !asked.host) {
    throw UsageError(fmt::format(
        "only a core's counters tell the host from its guests, so '{}' takes no :G", event.name));
  }
  if (!event.hardware) asked.host = asked.guest = false;

  event.stem = takes_no_counter(event.builtin) ? event.builtin->stem
               : spec.stem.empty()             ? stem_with_modifiers(event.name, asked)
                                               : stem_of(spec.stem);
  restrict_modes(asked, event);
  event.modifiers = spec.modifiers;
  for (Form& form : event.forms) {
    for (Form::Part& part : form.parts) {
      // Only hardware events are multiplexed, so only they need pinning.
      part.encoding.pinned = asked.pinned && event.hardware;
      // KVM refuses to start a guest with a mediated PMU while an event that includes guests is
      // open.
      if (machine.has_mediated_pmu && event.hardware && !event.names_host_or_guest) {
        part.leave_out_guests();
      }
    }
  }
}

}  // namespace pmuscope

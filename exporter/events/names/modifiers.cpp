#include "events/names/modifiers.h"

#include <fmt/core.h>

#include "base/error.h"
#include "events/plan/stem.h"

namespace pmuscope {
namespace {

// Nothing if all modes count.
std::string mode_letters(const Modifiers& asked) {
  if (asked.user && asked.kernel) return "";
  return std::string(asked.user ? "u" : "") + (asked.kernel ? "k" : "") +
         (asked.hypervisor ? "h" : "");
}

std::string side_letter(const Modifiers& asked) {
  if (asked.host == asked.guest) return "";
  return asked.host ? "H" : "G";
}

// As in the kernel, the count of a clock takes no notice of the mode, and every switch is in kernel
// mode.
void settle_modes_of_hook(Modifiers& asked, ResolvedEvent& event) {
  if (!has_hook(event.source) || !event.source->perf_config || mode_letters(asked).empty()) return;
  if (event.source->is_time || asked.kernel) {
    asked.user = asked.kernel = asked.hypervisor = false;
  } else {
    event.forms = {*perf_form(*event.source)};
    event.source = nullptr;
  }
}

void restrict_modes(const Modifiers& asked, ResolvedEvent& event) {
  const std::string modes = mode_letters(asked);
  const std::string letters = modes + side_letter(asked);
  event.names_a_side = asked.host || asked.guest;
  if (letters.empty()) return;
  event.source = nullptr;  // only a counter tells the modes apart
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

// promtool takes "_h" for hours, so those letters are spelt out.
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
  settle_modes_of_hook(asked, event);
  if (takes_no_counter(event.source) && (!mode_letters(asked).empty() || !spec.stem.empty())) {
    throw UsageError(fmt::format(
        "'{}' is not read from a counter, so it takes no :u, :k or name=; list it alone",
        spec.head));
  }
  // All of the kernel's own events are the host's.
  if (!event.hardware && asked.guest && !asked.host) {
    throw UsageError(fmt::format(
        "only a core's counters tell the host from its guests, so '{}' takes no :G", event.name));
  }
  if (!event.hardware) asked.host = asked.guest = false;

  event.stem = takes_no_counter(event.source) ? event.source->stem
               : spec.stem.empty()            ? stem_with_modifiers(event.name, asked)
                                              : stem_of(spec.stem);
  restrict_modes(asked, event);
  event.modifiers = spec.modifiers;
  for (Form& form : event.forms) {
    for (Form::Part& part : form.parts) {
      // The kernel's own events are never short of a counter.
      part.encoding.pinned = asked.pinned && event.hardware;
      // KVM starts no guest with a mediated PMU while an event that includes guests is open.
      if (machine.has_mediated_pmu && event.hardware && !event.names_a_side) {
        part.leave_out_guests();
      }
    }
  }
}

}  // namespace pmuscope

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/host.h"
#include "base/text.h"
#include "cli/flags/command.h"
#include "events/names/catalog.h"
#include "events/planning/screening.h"

namespace pmuscope {
namespace {

struct EventsOptions {
  std::string cpu;  // empty: this host
  bool json = false;
  std::vector<std::string> names;  // empty: all
  HostPaths paths;
};

std::vector<ResolvedEvent> events_to_show(const EventsOptions& options, const Machine& machine) {
  std::vector<ResolvedEvent> events;
  if (options.names.empty()) events = named_events(machine);
  for (const std::string& name : options.names) {
    std::ranges::move(resolve_events(name, machine), std::back_inserter(events));
  }
  const bool is_x86 = !machine.cpu_model.starts_with("0x");
  if (is_x86) return events;
  for (ResolvedEvent& event : events) {
    if (event.builtin == nullptr || !event.builtin->needs ||
        event.builtin->needs->kind != KernelFeature::kX86Tracepoint) {
      continue;
    }
    event.reason = "not_supported";
    event.advice = event.builtin->needs->advice;
    event.builtin = nullptr;
  }
  return events;
}

// False if the events cannot be tried: the CPU is not this host's, or perf_event_open is denied.
bool try_events(std::vector<ResolvedEvent>& events, const EventsOptions& options,
                const Machine& machine) {
  if (!options.cpu.empty() || options.paths.sysfs != HostPaths().sysfs) return false;
  HostTrials trials(options.paths, Host{options.paths}.included_cpus());
  std::vector<ResolvedEvent> tried = events;
  try {
    screen_events(tried, machine, trials);
  } catch (const Error&) {
    return false;
  }
  events = std::move(tried);
  return true;
}

nlohmann::ordered_json event_json(const ResolvedEvent& event, bool tried) {
  const std::optional<Form> perf_equivalent =
      has_hook(event.builtin) ? perf_form(*event.builtin) : std::nullopt;
  auto encodings = nlohmann::ordered_json::array();
  for (const Form& form : perf_equivalent ? std::vector{*perf_equivalent} : event.forms) {
    for (const Form::Part& part : form.parts) {
      const Encoding& encoding = part.encoding;
      encodings.push_back({{"pmu", valid_utf8(encoding.pmu)},
                           {"type", encoding.type},
                           {"config", fmt::format("{:#x}", encoding.config)},
                           {"config1", fmt::format("{:#x}", encoding.config1)},
                           {"config2", fmt::format("{:#x}", encoding.config2)},
                           {"exclude_user", encoding.exclude_user},
                           {"exclude_kernel", encoding.exclude_kernel},
                           {"exclude_host", encoding.exclude_host},
                           {"exclude_guest", encoding.exclude_guest},
                           {"scale", form.scale}});
    }
  }
  nlohmann::ordered_json json = {{"name", valid_utf8(event.name)},
                                 {"metric", event.stem},
                                 {"supported", !event.absent()},
                                 {"tried", tried},
                                 {"encodings", encodings}};
  if (event.absent()) {
    json["reason"] = event.reason;
    json["advice"] = event.advice;
  }
  return json;
}

std::string counted_with(const ResolvedEvent& event) {
  if (event.absent()) return fmt::format("- ({})", event.reason);
  if (has_hook(event.builtin)) return event.builtin->hook->description;
  if (takes_no_counter(event.builtin)) {
    return is_always_on(event.builtin) ? "always on" : "the kernel's count for each thread";
  }
  std::string text;
  for (const Form& form : event.forms) {
    text += fmt::format("{}{} {}", text.empty() ? "" : "; ", form.pmu(), form.text());
  }
  return printable(text);
}

std::string event_table(const std::vector<ResolvedEvent>& events) {
  size_t width = std::string_view("METRIC").size();
  for (const ResolvedEvent& event : events) {
    width = std::max({width, event.name.size(), event.stem.size()});
  }
  std::string text = fmt::format("{0:<{2}}  {1:<{2}}  COUNTED WITH\n", "EVENT", "METRIC", width);
  std::vector<std::string> notes;
  for (const ResolvedEvent& event : events) {
    text += fmt::format("{0:<{2}}  {1:<{2}}  {3}\n", printable(event.name), event.stem, width,
                        counted_with(event));
    const std::string note = fmt::format("{}: {}", event.reason, event.advice);
    if (event.absent() && std::ranges::count(notes, note) == 0) notes.push_back(note);
  }
  for (const std::string& note : notes) text += fmt::format("\n{}\n", note);
  return text;
}

// What `pmuscope events` prints. The events are tried on the host if possible.
std::string list_events(const EventsOptions& options) {
  const Machine machine =
      options.cpu.empty() ? read_machine(options.paths) : machine_for_cpu(options.cpu);
  std::vector<ResolvedEvent> events = events_to_show(options, machine);
  const bool tried = try_events(events, options, machine);
  if (options.json) {
    auto list = nlohmann::ordered_json::array();
    for (const ResolvedEvent& event : events) list.push_back(event_json(event, tried));
    return list.dump(2) + '\n';
  }

  std::string cores;
  for (const Pmu& pmu : machine.cores) {
    cores += fmt::format("{}{}", cores.empty() ? "" : "; ",
                         pmu.row != nullptr ? pmu.row->name : "not in the table of TLB events");
  }
  std::string text =
      fmt::format("CPU {} ({})\n\n", machine.cpu_model, cores.empty() ? "no PMU" : cores);
  text += event_table(events);
  if (options.names.empty()) {
    text += fmt::format("\n{:<8}  EVENTS\n", "PRESET");
    for (const Preset& preset : presets()) {
      text += fmt::format(
          "{:<8}  {}\n", preset.name,
          preset.events.empty() ? "those that this CPU's formulas need" : preset.events);
    }
  }
  if (!tried && !machine.cores.empty()) {
    text += "\nThese were looked up, not tried. `pmuscope check` tries them on a host.\n";
  }
  return text;
}

}  // namespace

Command events_command() {
  const auto options = std::make_shared<EventsOptions>();
  return {
      .name = "events",
      .summary = "List the events, or show how each NAME resolves",
      .flags =
          {{"--cpu", "ID",
            "Resolve for another CPU: perf's id (GenuineIntel-6-8F) or an Arm MIDR (0x410fd0c0)",
            set_text(options->cpu)},
           {"--json", "", "Print JSON", &options->json},
           {"--path.sysfs", "PATH", "Where sysfs is mounted (default: /sys)",
            set_text(options->paths.sysfs)},
           {"--path.procfs", "PATH", "Where procfs is mounted (default: /proc)",
            set_text(options->paths.procfs)},
           {"NAME", "NAME", "An event, a preset or a list of them", &options->names}},
      .run = [options] {
        fmt::print("{}", list_events(*options));
        return 0;
      }};
}

}  // namespace pmuscope

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pmuscope {

// The counts that the kernel keeps in every thread's task_struct.
enum class ThreadCount {
  kRuntime,
  kSwitches,
  kMinorFaults,
  kMajorFaults,
  kMigrations,
  kWait,
  kPreemptions,
  kSystemTime
};

// For pmuscope_event_info: how an event is counted on one PMU.
struct EventOrigin {
  std::string pmu;
  std::string encoding;  // "0x0e08+0x0e49", or "generic:iTLB-load-misses"
};

// One of perf's software events.
struct SoftwareEvent {
  std::string name;
  uint64_t config = 0;
};

// A tracepoint or a file that some kernels lack.
struct KernelFeature {
  enum Kind { kX86Tracepoint, kFile };

  Kind kind = kFile;
  std::string name;
  std::string advice;  // shown to the user if it is missing
};

// A count that one of pmuscope's own BPF programs makes.
struct HookCount {
  size_t column = 0;  // in the kernel's rows
  EventOrigin origin;
  std::string description;  // for `pmuscope events`
  bool can_sample = false;  // `hot` can sample the event with a hook too
};

// An event that pmuscope can count without a perf counter. Other code decides by these fields, and
// never by which event it has.
struct BuiltinEvent {
  std::string name;  // as perf prints it
  std::vector<std::string> aliases;
  std::string stem;
  std::string title;       // starts the help text of an event that is a time
  bool always_on = false;  // counted even if --events leaves it out
  bool by_process = true;  // otherwise only the node and the cgroups have its metric
  bool is_time = false;    // counted in nanoseconds, and shown in seconds

  // `serve` and `top` take the sum of these, if there are any.
  std::vector<ThreadCount> thread_counts;
  // Without thread counts, and in `stat`, the count comes from the hook, or else from perf's
  // counter. If the event has neither, `stat` uses the thread counts too.
  std::optional<HookCount> hook;
  std::optional<uint64_t> perf_config;  // of perf's software event for one task
  // The event that `hot` samples, if it differs from the one in perf_config.
  std::optional<SoftwareEvent> sampled_as;
  std::optional<KernelFeature> needs;
};

// In the order of `pmuscope events`. CPU time is first, and context switches are second.
const std::vector<BuiltinEvent>& builtin_events();

// Returns null if no built-in event has the stem.
const BuiltinEvent* builtin_with_stem(std::string_view stem);

// These accept null, which stands for an event that is not built in.
inline bool has_hook(const BuiltinEvent* builtin) { return builtin != nullptr && builtin->hook; }
inline bool takes_no_counter(const BuiltinEvent* builtin) {
  return builtin != nullptr && (builtin->hook || !builtin->perf_config);
}
inline bool is_time(const BuiltinEvent* builtin) { return builtin != nullptr && builtin->is_time; }
inline bool is_always_on(const BuiltinEvent* builtin) {
  return builtin != nullptr && builtin->always_on;
}

}  // namespace pmuscope

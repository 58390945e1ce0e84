#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace pmuscope {

// The counts that the kernel keeps for each thread, with no perf event.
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

// Something that not every kernel has.
struct KernelFeature {
  enum Kind { kX86Tracepoint, kFile };

  Kind kind = kFile;
  std::string name;
  std::string advice;  // shown if the kernel lacks the feature
};

// A count that one of pmuscope's own BPF programs makes.
struct HookCount {
  size_t column = 0;  // in the kernel's rows
  EventOrigin origin;
  std::string description;  // for `pmuscope events`
  bool can_sample = false;  // `hot` has a hook for it too
};

// A way to count an event without a perf counter. events/plan/builtin/sources.cpp lists them all.
// Other code must use these fields, and never test for a particular source.
struct Source {
  std::string name;  // of the event, as perf prints it
  std::vector<std::string> aliases;
  std::string stem;
  std::string title;       // of a time, for its metrics' help
  bool always_on = false;  // whatever the list of events says
  bool by_process = true;  // otherwise only the node and the cgroups have its metric
  bool is_time = false;    // counted in nanoseconds, and shown in seconds

  // `serve` and `top` take the sum of these, if there are any.
  std::vector<ThreadCount> thread_counts;
  // Otherwise, and in `stat`, the event comes from the hook, or else from perf's counter. With
  // neither, `stat` takes the thread counts too.
  std::optional<HookCount> hook;
  std::optional<uint64_t> perf_config;  // of the software event that counts it for one task
  // The event that `hot` samples, if it is not the one in perf_config.
  std::optional<SoftwareEvent> sampled_as;
  std::optional<KernelFeature> needs;
};

// These functions accept null, which stands for an event that needs a perf counter.
inline bool has_hook(const Source* source) { return source != nullptr && source->hook; }
inline bool takes_no_counter(const Source* source) {
  return source != nullptr && (source->hook || !source->perf_config);
}
inline bool is_time(const Source* source) { return source != nullptr && source->is_time; }
inline bool is_always_on(const Source* source) { return source != nullptr && source->always_on; }

}  // namespace pmuscope

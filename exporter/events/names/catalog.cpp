#include "events/names/catalog.h"

#include <fmt/core.h>
#include <linux/perf_event.h>

#include <algorithm>
#include <array>
#include <optional>

#include "base/text.h"
#include "events/plan/builtin_events.h"

namespace pmuscope {
namespace {

// The spellings that perf takes for each part of a cache event, in the kernel's order of ids.
constexpr std::array<std::string_view, 7> kCacheSpellings = {"L1-dcache l1-d l1d l1-data",
                                                             "L1-icache l1-i l1i l1-instruction",
                                                             "LLC l2",
                                                             "dTLB d-tlb data-tlb",
                                                             "iTLB i-tlb instruction-tlb",
                                                             "branch bpu btb bpc",
                                                             "node"};
constexpr std::array<std::string_view, 3> kOperationSpellings = {
    "loads load read", "stores store write",
    "prefetches prefetch speculative-read speculative-load"};
constexpr std::array<std::string_view, 2> kResultSpellings = {"refs reference ops access",
                                                              "misses miss"};

uint64_t cache_config(uint64_t cache, uint64_t operation, uint64_t result) {
  return cache | operation << 8 | result << 16;
}

bool cache_has_operation(uint64_t cache, uint64_t operation) {
  if (cache == PERF_COUNT_HW_CACHE_L1I) return operation != PERF_COUNT_HW_CACHE_OP_WRITE;
  if (cache == PERF_COUNT_HW_CACHE_ITLB || cache == PERF_COUNT_HW_CACHE_BPU) {
    return operation == PERF_COUNT_HW_CACHE_OP_READ;
  }
  return true;
}

void add_cache_events(std::vector<GenericEvent>& events) {
  for (uint64_t cache = 0; cache < kCacheSpellings.size(); ++cache) {
    for (uint64_t operation = 0; operation < kOperationSpellings.size(); ++operation) {
      if (!cache_has_operation(cache, operation)) continue;
      const std::string_view name = split(kCacheSpellings[cache], ' ')[0];
      const std::vector<std::string_view> verb = split(kOperationSpellings[operation], ' ');
      const std::string accesses = fmt::format("{}-{}", name, verb[0]);
      const std::string misses = fmt::format("{}-{}-misses", name, verb[1]);
      events.push_back(
          {accesses, {}, PERF_TYPE_HW_CACHE, cache_config(cache, operation, 0), accesses});
      events.push_back(
          {misses, {}, PERF_TYPE_HW_CACHE, cache_config(cache, operation, 1), accesses});
    }
  }
}

// Removes one of the spellings, and the dash after it, from the front of text.
template <size_t Size>
std::optional<uint64_t> take_spelling(std::string_view& text,
                                      const std::array<std::string_view, Size>& spellings) {
  for (size_t id = 0; id < Size; ++id) {
    for (const std::string_view spelling : split(spellings[id], ' ')) {
      if (!text.starts_with(lower_case(spelling) + "-")) continue;
      text.remove_prefix(spelling.size() + 1);
      return id;
    }
  }
  return std::nullopt;
}

// CACHE[-OPERATION][-RESULT], where the operation defaults to loads and the result to accesses.
std::optional<uint64_t> parse_cache_name(std::string_view name) {
  const std::string dashed = std::string(name) + "-";
  std::string_view rest = dashed;
  const std::optional<uint64_t> cache = take_spelling(rest, kCacheSpellings);
  if (!cache || rest.empty()) return std::nullopt;
  const uint64_t operation = take_spelling(rest, kOperationSpellings).value_or(0);
  const uint64_t result = take_spelling(rest, kResultSpellings).value_or(0);
  if (!rest.empty()) return std::nullopt;
  return cache_config(*cache, operation, result);
}

std::vector<GenericEvent> make_generic_events() {
  constexpr uint32_t kSoft = PERF_TYPE_SOFTWARE;
  constexpr uint32_t kHard = PERF_TYPE_HARDWARE;
  constexpr uint64_t kCgroupSwitches = 11;  // not in the headers before Linux 5.13
  std::vector<GenericEvent> events;
  for (const BuiltinEvent& builtin : builtin_events()) {
    events.push_back({.name = builtin.name,
                      .aliases = builtin.aliases,
                      .type = kSoft,
                      .config = builtin.perf_config.value_or(0),
                      .builtin = &builtin});
  }
  // clang-format off
  events.insert(events.end(), {
      {"alignment-faults", {}, kSoft, PERF_COUNT_SW_ALIGNMENT_FAULTS},
      {"emulation-faults", {}, kSoft, PERF_COUNT_SW_EMULATION_FAULTS},
      {"dummy", {}, kSoft, PERF_COUNT_SW_DUMMY},
      {"cgroup-switches", {}, kSoft, kCgroupSwitches},
      {"cycles", {"cpu-cycles"}, kHard, PERF_COUNT_HW_CPU_CYCLES, "ipc"},
      {"instructions", {}, kHard, PERF_COUNT_HW_INSTRUCTIONS, "ipc"},
      {"cache-references", {}, kHard, PERF_COUNT_HW_CACHE_REFERENCES, "cache"},
      {"cache-misses", {}, kHard, PERF_COUNT_HW_CACHE_MISSES, "cache"},
      {"branches", {"branch-instructions"}, kHard, PERF_COUNT_HW_BRANCH_INSTRUCTIONS, "branch"},
      {"branch-misses", {}, kHard, PERF_COUNT_HW_BRANCH_MISSES, "branch"},
      {"bus-cycles", {}, kHard, PERF_COUNT_HW_BUS_CYCLES},
      {"ref-cycles", {}, kHard, PERF_COUNT_HW_REF_CPU_CYCLES},
      {"stalled-cycles-frontend", {"idle-cycles-frontend"}, kHard, PERF_COUNT_HW_STALLED_CYCLES_FRONTEND, "ipc"},
      {"stalled-cycles-backend", {"idle-cycles-backend"}, kHard, PERF_COUNT_HW_STALLED_CYCLES_BACKEND, "ipc"},
  });
  // clang-format on
  add_cache_events(events);
  return events;
}

}  // namespace

const std::vector<GenericEvent>& generic_events() {
  static const std::vector<GenericEvent> events = make_generic_events();
  return events;
}

const std::vector<Preset>& presets() {
  static const std::vector<Preset> all = {
      {"default",
       "cycles,instructions,itlb-walks,dtlb-walks,page-faults,major-faults,preemptions,system-"
       "time"},
      {"tlb",
       "itlb-walks,dtlb-walks,itlb-walk-cycles,dtlb-walk-cycles,itlb-stlb-hits,dtlb-stlb-hits,"
       "tlb-shootdowns"},
      {"cache",
       "cache-references,cache-misses,L1-dcache-loads,L1-dcache-load-misses,"
       "L1-icache-load-misses,LLC-loads,LLC-load-misses"},
      {"branch", "branches,branch-misses"},
      {"stalls", "cycles,stalled-cycles-frontend,stalled-cycles-backend"},
      {"detailed",
       "task-clock,context-switches,cpu-migrations,page-faults,cycles,instructions,"
       "stalled-cycles-frontend,stalled-cycles-backend,branches,branch-misses,L1-dcache-loads,"
       "L1-dcache-load-misses,LLC-loads,LLC-load-misses,L1-icache-loads,L1-icache-load-misses,"
       "dTLB-loads,dTLB-load-misses,iTLB-loads,iTLB-load-misses,L1-dcache-prefetches,"
       "L1-dcache-prefetch-misses"},
      {"topdown", ""},  // its events depend on the CPU
  };
  return all;
}

bool is_sysfs_event_name(std::string_view name) {
  constexpr std::string_view kNames =
      "slots mem-loads mem-loads-aux mem-stores cycles-t cycles-ct tx-start tx-commit tx-abort "
      "tx-capacity tx-conflict el-start el-commit el-abort el-capacity el-conflict "
      "topdown-retiring topdown-bad-spec topdown-fe-bound topdown-be-bound topdown-heavy-ops "
      "topdown-br-mispredict topdown-fetch-lat topdown-mem-bound topdown-total-slots "
      "topdown-slots-issued topdown-slots-retired topdown-fetch-bubbles topdown-recovery-bubbles";
  return is_one_of(kNames, name);
}

const GenericEvent* find_generic_event(std::string_view name) {
  // "branch-misses" is also a cache name; the hardware event comes first and wins, as in perf.
  const std::optional<uint64_t> cache = parse_cache_name(name);
  for (const GenericEvent& event : generic_events()) {
    if (event.type == PERF_TYPE_HW_CACHE
            ? event.config == cache
            : event.name == name || std::ranges::count(event.aliases, name) > 0) {
      return &event;
    }
  }
  return nullptr;
}

const Preset* find_preset(std::string_view name) {
  const auto found = std::ranges::find(presets(), name, &Preset::name);
  return found == presets().end() ? nullptr : &*found;
}

}  // namespace pmuscope

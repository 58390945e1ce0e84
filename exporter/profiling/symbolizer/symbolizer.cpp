#include "profiling/symbolizer/symbolizer.h"

#include "profiling/symbolizer/callers.h"

namespace pmuscope {
namespace {

// The memory for the indexes of symbols. `hot` finishes with one file before it begins the next.
constexpr size_t kMaxContinuousSymbolBytes = 12 << 20;

}  // namespace

// The work on one recording. Most locations are updated in place. A location in JIT code gets a
// further location for each function that it has held, because its name depends on the time.
class Symbolizer::Pass {
 public:
  Pass(Symbolizer& symbolizer, Recording& recording)
      : symbolizer_(symbolizer), recording_(recording) {}

  void run(ProcessFiles& files) {
    // Symbols are read once for each source, so group the locations by source.
    std::vector<std::vector<uint32_t>> locations(profile_.sources.size());
    for (uint32_t id = 0; id < profile_.locations.size(); ++id)
      locations[source_of(id)].push_back(id);
    // Only this step can be deferred, so it comes before any change to the profile.
    for (uint32_t source = 0; source < locations.size(); ++source) {
      if (Process* process = recording_.origins[source].process.get())
        jit_.try_emplace(source, *process, recording_.addresses_of(locations[source]), files);
    }
    for (uint32_t source = 0; source < locations.size(); ++source)
      symbolize_source(source, locations[source]);
    add_samples();
    demangle_functions();
  }

 private:
  size_t source_of(uint32_t location) const {
    return profile_.functions[profile_.locations[location].function].source;
  }

  void symbolize_source(uint32_t id, const std::vector<uint32_t>& locations) {
    const CodeOrigin& origin = recording_.origins[id];
    CodeSource& source = profile_.sources[id];
    switch (origin.kind) {
      case FrameKind::kNative:
      case FrameKind::kVdso:
        return symbolize_file(id, locations, *origin.file);
      case FrameKind::kKernel:
        return symbolize_kernel(id, locations);
      case FrameKind::kJit:
        source.name = "JIT code";
        source.problem = jit_.at(id).why_unnamed();
        for (const Problem& problem : jit_.at(id).damage()) profile_.damage.push_back(problem);
        return;
      case FrameKind::kGuest:
        source.name = "KVM guest";
        profile_.locations[locations.at(0)].function = recording_.function_id(id, "[guest]");
        return;
      case FrameKind::kScript:
      case FrameKind::kUnreadRuntime:
        return;
      case FrameKind::kUnknown:
        source.name = "[unknown]";
        source.problem.cause = origin.cause;
    }
  }

  void symbolize_kernel(uint32_t id, const std::vector<uint32_t>& locations) {
    SymbolLookup names(recording_.addresses_of(locations));
    const bool is_listed = symbolizer_.kernel_ && symbolizer_.kernel_->symbolize(names);
    if (symbolizer_.mode_ == Mode::kOneRun) symbolizer_.kernel_.reset();
    for (const uint32_t each : locations) {
      Location& location = profile_.locations[each];
      const Symbol& symbol = names.symbol_of(location.address);
      location.function = recording_.function_id(id, symbol.name);
      location.function_start = symbol.start;
    }
    profile_.sources[id].name = "kernel";
    profile_.sources[id].problem.cause =
        is_listed ? "the kernel lists no function at their addresses"
                  : "the kernel hides its symbols; run as root or add CAP_SYSLOG, "
                    "with kernel.kptr_restrict below 2";
  }

  void symbolize_file(uint32_t id, const std::vector<uint32_t>& locations, const CodeFile& file) {
    CodeSource& source = profile_.sources[id];
    source.name = file.name();
    if (file.path.starts_with('/')) source.path = file.path;
    source.problem.subject = file.path;
    source.unwind_damage = file.unwind_damage;
    const bool is_one_run = symbolizer_.mode_ == Mode::kOneRun;
    if (!file.file || (is_one_run && file.was_overwritten())) {
      source.problem.cause = file.file ? kOverwritten : file.cause;
      return;
    }
    if (!is_one_run) return;
    symbolizer_.namer_.name_with_lines(recording_, id, locations);
    if (!file.unwind_damage.empty()) profile_.damage.push_back({file.path, file.unwind_damage});
  }

  // Ambiguous JIT code gets a source of its own, because it has its own reason for having no name.
  size_t ambiguous_source(size_t source) {
    const auto [entry, is_new] = ambiguous_sources_.try_emplace(source, profile_.sources.size());
    if (is_new) {
      profile_.sources.push_back({.kind = FrameKind::kJit,
                                  .name = "JIT code",
                                  .problem = jit_.at(source).why_ambiguous()});
      recording_.origins.push_back(CodeOrigin(recording_.origins[source]));
    }
    return entry->second;
  }

  // The location that stands for a recorded one at a given time. They differ only in JIT code.
  uint32_t location_at(uint32_t id, uint64_t time_ns) {
    const size_t source = source_of(id);
    if (profile_.sources[source].kind != FrameKind::kJit) return id;
    const uint64_t address = profile_.locations[id].address;
    const JitSymbols::Found found = jit_.at(source).at(address, time_ns);
    if (!found.symbol && !found.is_ambiguous) return id;
    const auto [entry, is_new] =
        jit_locations_.try_emplace({id, found.symbol}, profile_.locations.size());
    if (is_new && found.symbol) {
      const JitSymbol& symbol = *found.symbol;
      const uint32_t function = recording_.function_id(source, symbol.name);
      profile_.locations.push_back({function, address, symbol.start});
      if (symbol.code_file) recording_.dumped[{function, symbol.start}] = symbol;
    } else if (is_new) {
      profile_.locations.push_back({recording_.function_id(ambiguous_source(source), ""), address});
    }
    return entry->second;
  }

  // Moves the recorded stacks into the profile, one by one, so that they are never held twice.
  void add_samples() {
    std::vector<CopiedSample> copied;
    profile_.samples.reserve(recording_.stacks.size());
    while (!recording_.stacks.empty()) {
      const auto entry = recording_.stacks.extract(recording_.stacks.begin());
      const StackSample& stack = entry.key();
      // Sum the generations of JIT code in which the stack had the same functions.
      std::map<std::vector<uint32_t>, StackCounts> by_names;
      for (const StackCounts& counts : entry.mapped()) {
        std::vector<uint32_t> frames = stack.frames;
        for (uint32_t& frame : frames) frame = location_at(frame, counts.time_ns);
        StackCounts& sum = by_names[std::move(frames)];
        sum = {0, sum.count + counts.count, sum.weight + counts.weight,
               sum.uncopied_weight + counts.uncopied_weight};
      }
      for (const auto& [frames, sum] : by_names) {
        if (stack.frames_without_copy > 0)
          copied.push_back({profile_.samples.size(), sum.uncopied_weight});
        StackSample& sample = profile_.samples.emplace_back(stack);
        sample.frames = frames;
        sample.count = sum.count;
        sample.weight = sum.weight;
      }
    }
    infer_callers(profile_, copied);
    for (StackSample& sample : profile_.samples) {
      if (const auto mark = std::exchange(sample.unread_runtime, {}))
        sample.frames.push_back(*mark);
    }
  }

  void demangle_functions() {
    std::vector<std::string> names;
    names.reserve(profile_.functions.size());
    std::vector<Function*> native;
    for (Function& function : profile_.functions) {
      if (profile_.sources[function.source].kind == FrameKind::kScript) continue;
      native.push_back(&function);
      names.push_back(std::move(function.name));
    }
    symbolizer_.demangler_.demangle(names);
    for (size_t i = 0; i < names.size(); ++i) native[i]->name = std::move(names[i]);
  }

  Symbolizer& symbolizer_;
  Recording& recording_;
  Profile& profile_ = recording_.profile;
  std::map<size_t, JitSymbolizer>& jit_ = recording_.jit;
  std::map<size_t, size_t> ambiguous_sources_;
  std::map<std::pair<uint32_t, const JitSymbol*>, uint32_t> jit_locations_;
};

Symbolizer::Symbolizer(Mode mode)
    : mode_(mode), namer_(mode == Mode::kContinuous ? kMaxContinuousSymbolBytes : 0) {}

void Symbolizer::symbolize(Recording& recording, ProcessFiles& files) {
  Pass(*this, recording).run(files);
}

}  // namespace pmuscope

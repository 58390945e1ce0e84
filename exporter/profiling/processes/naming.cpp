#include "profiling/processes/naming.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "profiling/processes/callers.h"
#include "profiling/processes/jit_names.h"
#include "profiling/symbols/elf_names.h"
#include "profiling/symbols/file_names.h"

namespace pmuscope {
namespace {

using SourceKind = CodeSource::Kind;

// A place becomes the location with its index, and an origin the source with its index. JIT code
// gets further ones, as its names depend on the time.
class Namer {
 public:
  Namer(Recording recording, ProcessFiles& files, NameSources& sources)
      : recording_(std::move(recording)), files_(files), sources_(sources) {}

  NamedRecording run() {
    std::vector<std::vector<uint32_t>> places(recording_.origins.size());
    profile_.locations.reserve(recording_.places.size());
    for (const CodePlace& place : recording_.places) {
      places[place.origin].push_back(static_cast<uint32_t>(profile_.locations.size()));
      profile_.locations.push_back(
          {.address = place.where, .function_start = place.function_start});
    }
    named_.origins = recording_.origins;
    named_.accesses = std::move(recording_.accesses);
    profile_.sources.resize(places.size());
    for (uint32_t source = 0; source < places.size(); ++source) name_source(source, places[source]);
    add_samples();
    for (auto& [key, thread] : recording_.threads) profile_.threads.push_back(std::move(thread));
    profile_.losses = recording_.losses;
    demangle_functions();
    return std::move(named_);
  }

 private:
  uint32_t function_id(size_t source, std::string_view name) {
    const auto [entry, is_new] =
        function_ids_.try_emplace({source, std::string(name)}, profile_.functions.size());
    if (is_new) profile_.functions.push_back({std::string(name), source});
    return entry->second;
  }

  uint32_t file_id(const std::string& path) {
    const auto [entry, is_new] = file_ids_.try_emplace(path, profile_.files.size());
    if (is_new) profile_.files.push_back(path);
    return entry->second;
  }

  std::set<uint64_t> addresses_of(const std::vector<uint32_t>& locations) const {
    std::set<uint64_t> addresses;
    for (const uint32_t id : locations) addresses.insert(profile_.locations[id].address);
    return addresses;
  }

  void take_names(size_t source, const std::vector<uint32_t>& locations,
                  const AddressNames& names) {
    for (const uint32_t id : locations) {
      Location& location = profile_.locations[id];
      location.function = function_id(source, names.name_of(location.address));
      if (const uint64_t start = names.start_of(location.address)) location.function_start = start;
    }
  }

  void name_source(uint32_t id, const std::vector<uint32_t>& locations) {
    const CodeOrigin& origin = recording_.origins[id];
    CodeSource& source = profile_.sources[id];
    source.kind = origin.kind;
    take_names(id, locations, AddressNames({}));
    if (origin.file) {
      name_file(id, locations, *origin.file);
    } else if (origin.kind == SourceKind::kKernel) {
      AddressNames names(addresses_of(locations));
      const bool listed = sources_.kernel(names);
      take_names(id, locations, names);
      source.name = "kernel";
      source.problem.cause = listed
                                 ? "the kernel lists no function at their addresses"
                                 : "the kernel hides its symbols; run as root or add CAP_SYSLOG, "
                                   "with kernel.kptr_restrict below 2";
    } else if (origin.kind == SourceKind::kJit) {
      const JitNames& names =
          jit_names_.try_emplace(id, *origin.process, addresses_of(locations), files_)
              .first->second;
      source.name = "JIT code";
      source.problem = names.why_unnamed();
      for (const Problem& fault : names.damage()) profile_.damage.push_back(fault);
    } else {
      source.name = "[unknown]";
      source.problem.cause = origin.cause;
    }
  }

  static uint64_t start_or_address(const Location& location) {
    return location.function_start != 0 ? location.function_start : location.address;
  }

  AddressNames recall(const std::vector<uint32_t>& locations, const KnownFunctions& known) const {
    std::set<uint64_t> wanted;
    for (const uint32_t id : locations) {
      const Location& location = profile_.locations[id];
      if (!known.has_no_name(start_or_address(location))) wanted.insert(location.address);
    }
    AddressNames names(wanted);
    for (const uint64_t address : wanted) known.recall(address, names);
    return names;
  }

  void name_file(uint32_t id, const std::vector<uint32_t>& locations, CodeFile& file) {
    CodeSource& source = profile_.sources[id];
    // A file that was a mount of its own, as runc makes itself, has only this path once unmounted.
    source.name = file.path == "/" ? "unmounted file" : file.path.substr(file.path.rfind('/') + 1);
    if (file.path.starts_with('/')) source.path = file.path;
    source.problem = {file.path, file.file ? kOverwritten : file.cause};
    if (!file.file || file.was_overwritten()) return;
    try {
      const ElfFile elf(file.file);
      source.was_read = true;
      source.unwind_damage = file.unwind_damage;
      source.build_id = elf.build_id();
      source.is_static = !elf.has_loader() && source.name.find(".so") == std::string::npos;
      for (const uint32_t each : locations) {
        profile_.locations[each].address =
            elf.layout().address_at(profile_.locations[each].address);
      }
      AddressNames names = recall(locations, file.functions);
      if (file.is_vdso) name_vdso(elf, names);
      FileNames reader(elf, file.path, files_.finder(file.root));
      source.problem = reader.name_addresses(names);
      if (file.is_vdso) source.problem.cause = "has symbols only for its entry points";
      for (const uint32_t each : locations) {
        const Location& location = profile_.locations[each];
        file.functions.learn(names.symbol_of(location.address), start_or_address(location));
      }
      take_names(id, locations, names);
      if (sources_.reads_lines) take_lines(id, locations, reader.lines_at(addresses_of(locations)));
      for (const std::string& fault : {reader.line_damage(), file.unwind_damage}) {
        if (!fault.empty()) profile_.damage.push_back({file.path, fault});
      }
    } catch (const Error& error) {
      source.problem.cause = error.what();
    }
  }

  void take_lines(size_t source, const std::vector<uint32_t>& locations,
                  const std::map<uint64_t, std::vector<DebugLine>>& lines) {
    for (const uint32_t id : locations) {
      Location& location = profile_.locations[id];
      const auto found = lines.find(location.address);
      if (found == lines.end()) continue;
      for (const DebugLine& line : found->second) {
        const uint32_t function =
            line.function.empty() ? location.function : function_id(source, line.function);
        location.lines.push_back({function, file_id(line.file), line.number});
      }
    }
  }

  // Its own source, as its addresses have their own reason for having no name.
  size_t ambiguous_source(uint32_t origin) {
    const auto [entry, is_new] = ambiguous_sources_.try_emplace(origin, profile_.sources.size());
    if (is_new) {
      profile_.sources.push_back({.kind = SourceKind::kJit,
                                  .name = "JIT code",
                                  .problem = jit_names_.at(origin).why_ambiguous()});
      named_.origins.push_back(recording_.origins[origin]);
    }
    return entry->second;
  }

  uint32_t location_at(uint32_t id, uint64_t time_ns) {
    const CodePlace& place = recording_.places[id];
    if (profile_.sources[place.origin].kind != SourceKind::kJit) return id;
    const JitNames::Found found = jit_names_.at(place.origin).at(place.where, time_ns);
    if (!found.symbol && !found.is_ambiguous) return id;
    const auto [entry, is_new] =
        jit_locations_.try_emplace({id, found.symbol}, profile_.locations.size());
    if (is_new && found.symbol) {
      const JitSymbol& symbol = *found.symbol;
      const uint32_t function = function_id(place.origin, symbol.name);
      profile_.locations.push_back({function, place.where, symbol.start});
      if (symbol.code_offset != 0)
        named_.dumped[{function, symbol.start}] = {found.dump, symbol.code_offset, symbol.size};
    } else if (is_new) {
      profile_.locations.push_back({function_id(ambiguous_source(place.origin), ""), place.where});
    }
    return entry->second;
  }

  void add_samples() {
    std::vector<CopiedSample> copied;
    profile_.samples.reserve(recording_.stacks.size());
    while (!recording_.stacks.empty()) {
      const auto entry = recording_.stacks.extract(recording_.stacks.begin());
      const RecordedStack& stack = entry.key();
      std::map<std::vector<uint32_t>, StackCounts> by_names;
      for (const StackCounts& counts : entry.mapped()) {
        std::vector<uint32_t> frames = stack.frames;
        for (uint32_t& frame : frames) frame = location_at(frame, counts.time_ns);
        StackCounts& sum = by_names[std::move(frames)];
        sum = {0, sum.count + counts.count, sum.weight + counts.weight,
               sum.uncopied_weight + counts.uncopied_weight};
      }
      for (const auto& [frames, sum] : by_names) {
        if (stack.frames_without_copy > 0) {
          copied.push_back(
              {profile_.samples.size(), stack.frames_without_copy, sum.uncopied_weight});
        }
        profile_.samples.push_back(
            {stack.pid, stack.comm, sum.count, sum.weight, frames, stack.end, stack.tag});
      }
    }
    share_out_callers(profile_, copied);
  }

  void demangle_functions() {
    std::vector<std::string> names;
    names.reserve(profile_.functions.size());
    for (Function& function : profile_.functions) names.push_back(std::move(function.name));
    sources_.demangler.demangle(names);
    for (size_t i = 0; i < names.size(); ++i) profile_.functions[i].name = std::move(names[i]);
  }

  Recording recording_;
  ProcessFiles& files_;
  NameSources& sources_;
  NamedRecording named_;
  Profile& profile_ = named_.profile;
  std::map<std::pair<size_t, std::string>, uint32_t> function_ids_;
  std::map<std::string, uint32_t> file_ids_;
  std::map<uint32_t, JitNames> jit_names_;  // by origin
  std::map<uint32_t, size_t> ambiguous_sources_;
  std::map<std::pair<uint32_t, const JitSymbol*>, uint32_t> jit_locations_;
};

}  // namespace

NamedRecording name_recording(Recording recording, ProcessFiles& files, NameSources& sources) {
  return Namer(std::move(recording), files, sources).run();
}

}  // namespace pmuscope

#include "profiling/symbolizer/script_locations.h"

namespace pmuscope {
namespace {

size_t add_named_source(Recording& recording, CodeSource source) {
  recording.origins.push_back({source.kind});
  recording.profile.sources.push_back(std::move(source));
  return recording.profile.sources.size() - 1;
}

CodeSource script_source(const RuntimeSupport& kind, const ScriptFunction* function) {
  CodeSource source{.kind = FrameKind::kScript, .name = kind.language, .was_read = true};
  if (!function) {
    source.name += " code";
    source.problem.cause =
        "their functions had been freed or moved, or their processes had ended, before their names "
        "were read";
  } else if (!function->file.empty()) {
    source.name = function->file.substr(function->file.rfind('/') + 1);
    source.path = function->file;
  }
  // To pass over a frame without a name would blame its caller for its work.
  source.ownership = function ? function->ownership : Ownership::kOwn;
  return source;
}

}  // namespace

SourceLine ScriptLocations::line_of(Recording& recording, const RuntimeSupport& kind,
                                    const ScriptFrame& call) {
  const ScriptFunction* function = call.function.get();
  if (const auto known = functions_.find(call.function); known != functions_.end())
    return {known->second.function, known->second.file, call.line};
  const std::string file = function ? function->file : "";
  const auto [source, is_new] =
      sources_.try_emplace({&kind, file, function ? function->ownership : Ownership::kNone});
  if (is_new) source->second = add_named_source(recording, script_source(kind, function));
  const SourceLine line{recording.function_id(source->second, function ? function->name : ""),
                        recording.file_id(file), call.line};
  if (function) functions_.emplace(call.function, line);
  return line;
}

std::optional<uint32_t> ScriptLocations::of_calls(Recording& recording, const RuntimeSupport& kind,
                                                  std::span<const ScriptFrame> calls,
                                                  bool with_address, bool has_room) {
  // Most frames of the continuous profile are only a function, and one lookup finds those.
  const ScriptFrame& outer = calls.back();
  const bool is_whole_function =
      calls.size() == 1 && outer.function && outer.line == 0 && !with_address;
  if (const auto known =
          is_whole_function ? whole_functions_.find(outer.function.get()) : whole_functions_.end();
      known != whole_functions_.end())
    return known->second;

  const auto is_known = [&](const ScriptFrame& call) { return functions_.contains(call.function); };
  if (!has_room && !std::ranges::all_of(calls, is_known)) return std::nullopt;
  uint64_t key = pmu_hash(1, with_address ? outer.address : 0);
  for (const ScriptFrame& call : calls) {
    const SourceLine line = line_of(recording, kind, call);
    key = pmu_hash(key, uint64_t{line.function} << 32 | line.number);
  }
  if (const auto known = locations_.find(key); known != locations_.end()) return known->second;
  if (!has_room) return std::nullopt;

  Location location{.address = with_address ? outer.address : 0,
                    .function_start = with_address && outer.function ? outer.code_start : 0};
  for (const ScriptFrame& call : calls) location.lines.push_back(line_of(recording, kind, call));
  location.function = location.lines.back().function;
  recording.profile.locations.push_back(std::move(location));
  const auto id = static_cast<uint32_t>(recording.profile.locations.size() - 1);
  (is_whole_function ? whole_functions_[outer.function.get()] : locations_[key]) = id;
  return id;
}

uint32_t ScriptLocations::of_problem(Recording& recording, const LoadedRuntime& runtime) {
  std::vector<Location>& locations = recording.profile.locations;
  const auto [entry, is_new] = problems_.try_emplace(runtime.problem, locations.size());
  if (is_new) {
    const size_t source = add_named_source(recording, {FrameKind::kUnreadRuntime, runtime.remedy});
    locations.push_back({recording.function_id(source, '[' + runtime.problem + ']')});
  }
  return entry->second;
}

}  // namespace pmuscope

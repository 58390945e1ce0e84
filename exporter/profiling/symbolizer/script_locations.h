#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <unordered_map>

#include "profiling/processes/process_runtimes.h"
#include "profiling/symbolizer/recording.h"

namespace pmuscope {

// Gives the frames of scripts their places in a recording. They have their names already, so the
// Symbolizer has nothing to do for them.
class ScriptLocations {
 public:
  // `calls` are those of one frame, with the inlined ones first. Returns nothing if the location is
  // new and `has_room` is false.
  std::optional<uint32_t> of_calls(Recording& recording, const RuntimeSupport& kind,
                                   std::span<const ScriptFrame> calls, bool with_address,
                                   bool has_room);

  // The mark for a stack whose runtime has a problem.
  uint32_t of_problem(Recording& recording, const LoadedRuntime& runtime);

 private:
  SourceLine line_of(Recording& recording, const RuntimeSupport& kind, const ScriptFrame& call);

  // Each function is kept, so that its address cannot come to stand for another.
  std::unordered_map<SharedFunction, SourceLine> functions_;
  std::map<std::tuple<const RuntimeSupport*, std::string, Ownership>, size_t> sources_;  // by file
  std::unordered_map<uint64_t, uint32_t> locations_;  // by a hash of their lines and address
  std::unordered_map<const ScriptFunction*, uint32_t> whole_functions_;  // locations without a line
  std::map<std::string, uint32_t> problems_;
};

}  // namespace pmuscope

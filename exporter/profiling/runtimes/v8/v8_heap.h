#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "profiling/runtimes/walk.h"

namespace pmuscope {

// The offsets and numbers of one release of V8, without pointer compression. Most come from its
// v8dbg_* symbols.
struct V8Layout {
  int major = 0;
  int64_t shared_of_closure = 0;
  int64_t name_of_shared = 0;
  int64_t script_of_shared = 0;
  int64_t literal_id_of_shared = 0;
  int64_t first_local_of_scope = 0;
  int64_t flags_of_page = 0;
  struct Types {
    uint16_t shared, scope, script, instructions, code, deoptimization_data;
  } types{};

  // In a Code object, and then in its data for deoptimization.
  int64_t deoptimization_data = 0;
  int64_t instruction_bytes = 0;
  int64_t literals = 0;
  int64_t inlining_positions = 0;
  int64_t outer_function = 0;
};

// Throws as RuntimeSupport::attach does.
V8Layout read_v8_layout(const LoadedFile& file, RemoteMemory& memory);

// Reads V8's objects. An object is given by its tagged pointer, which is its address plus 1. The
// functions throw Unreadable.
class V8Heap {
 public:
  explicit V8Heap(const V8Layout& layout);

  const V8Layout& layout() const { return layout_; }
  const pmu_walk& walk() const { return walk_; }

  static bool is_object(uint64_t value) { return (value & 7) == 1; }
  static uint64_t field(uint64_t object, int64_t offset, RemoteMemory& memory);
  static int64_t small_integer(uint64_t value) { return static_cast<int64_t>(value) >> 32; }
  static uint16_t type_of(uint64_t object, RemoteMemory& memory);

  // These return null if the function cannot be named.
  SharedFunction function_of(const pmu_script_frame& frame, RemoteMemory& memory);
  SharedFunction function_of_shared(uint64_t shared, RemoteMemory& memory);
  // For a closure that the sampler has not followed. A young one may have moved, and gives null.
  SharedFunction function_of_old_closure(uint64_t closure, RemoteMemory& memory);

  // The line of a position in the function's script, or 0.
  uint32_t line_at(uint64_t shared, uint64_t position, RemoteMemory& memory);

 private:
  // How far a script's text has been searched for the ends of lines.
  struct LineEnds {
    std::vector<uint32_t> positions;
    uint64_t searched = 0;
  };

  ScriptFunction read_function(uint64_t shared, RemoteMemory& memory);

  V8Layout layout_;
  pmu_walk walk_;
  WalkedFunctions functions_;
  NameCache<LineEnds> line_ends_;
};

}  // namespace pmuscope

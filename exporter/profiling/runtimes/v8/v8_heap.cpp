#include "profiling/runtimes/v8/v8_heap.h"

#include <fmt/core.h>

#include <algorithm>

#include "profiling/symbols/symbol_lookup.h"

namespace pmuscope {
namespace {

// These are the same in all supported releases.
enum V8Frame { kV8CallersFrame = 0, kV8ReturnAddress = 8, kV8Context = -8, kV8Closure = -16 };
enum V8Script { kScriptText = 8, kScriptName = 16, kScriptLineOffset = 24, kScriptId = 64 };
enum V8StringForm { kSequential = 0, kJoined = 1, kExternal = 2, kSliced = 3, kForwarded = 5 };
constexpr uint16_t kFirstNonStringType = 128;
constexpr uint16_t kOneByteString = 8;
constexpr int64_t kLocalCountOfScope = 24;
constexpr int64_t kMaxInlineLocals = 75;  // more have their names in a hash table
constexpr uint64_t kV8PageBytes = 256 << 10;
constexpr uint64_t kYoungPageFlags = 0x18;

constexpr int kMaxStringDepth = 16;
constexpr int kMaxStringParts = 64;
// A position further into a script than either gets no line.
constexpr uint64_t kMaxScriptCharacters = 64 << 20;
constexpr size_t kMaxScriptLines = 1 << 20;

struct FlatString {
  uint64_t characters = 0;
  uint64_t length = 0;
  size_t width = 1;
};

bool is_v8_string(uint64_t value, RemoteMemory& memory) {
  return V8Heap::is_object(value) && V8Heap::type_of(value, memory) < kFirstNonStringType;
}

// Of a string that is still in several parts, this is the first part.
FlatString flat_string(uint64_t string, RemoteMemory& memory) {
  uint64_t skipped = 0;
  uint64_t length = UINT64_MAX;
  for (int i = 0; i < kMaxStringDepth; ++i) {
    const uint16_t type = V8Heap::type_of(string, memory);
    require_sense(type < kFirstNonStringType);
    length = std::min(length, (V8Heap::field(string, 8, memory) >> 32) - skipped);
    const size_t width = (type & kOneByteString) != 0 ? 1 : 2;
    const int form = type & 7;
    if (form == kSequential) return {string - 1 + 16 + skipped * width, length, width};
    if (form == kExternal)
      return {V8Heap::field(string, 24, memory) + skipped * width, length, width};
    if (form == kSliced) skipped += V8Heap::small_integer(V8Heap::field(string, 24, memory));
    string = V8Heap::field(string, 16, memory);
  }
  throw Unreadable();
}

// Empty if the value is not a string.
std::string v8_text(uint64_t value, RemoteMemory& memory) {
  if (!is_v8_string(value, memory)) return {};
  // The parser joins the parts of an inferred name without copying them.
  std::string text;
  std::vector parts{value};
  for (int i = 0; i < kMaxStringParts && !parts.empty() && text.size() < kMaxSymbolBytes; ++i) {
    const uint64_t part = parts.back();
    parts.pop_back();
    if ((V8Heap::type_of(part, memory) & 7) == kJoined) {
      parts.insert(parts.end(), {V8Heap::field(part, 24, memory), V8Heap::field(part, 16, memory)});
    } else {
      const FlatString flat = flat_string(part, memory);
      text += memory.characters(flat.characters, flat.length, flat.width);
    }
  }
  return text;
}

// Frames of C++ are in the chain too. Their words are followed only if they have the tag of
// objects.
pmu_walk v8_walk(const V8Layout& layout) {
  const auto follow = [](pmu_value to, pmu_value from, int64_t offset, uint8_t bytes = 8) {
    return Load(to, from, offset, bytes).when(from, 7, 1);
  };
  return with_loads(
      {.origin = PMU_AT_FRAME_POINTER}, {},
      {Load(PMU_FLAGS, PMU_FRAME, kV8Context),
       Load(PMU_DETAIL, PMU_FRAME, kV8Closure).when(PMU_FLAGS, 7, 1),
       Load(PMU_NEXT, PMU_FRAME, kV8CallersFrame), Load(PMU_POSITION, PMU_FRAME, kV8ReturnAddress),
       follow(PMU_FUNCTION, PMU_DETAIL, layout.shared_of_closure),
       // A script's id and a number within the script tell any two functions of a heap apart.
       follow(PMU_TEMPORARY, PMU_FUNCTION, layout.literal_id_of_shared, 4).checked(),
       follow(PMU_TEMPORARY, PMU_FUNCTION, layout.name_of_shared).checked(),
       follow(PMU_TEMPORARY, PMU_FUNCTION, layout.script_of_shared).leads_to_check(),
       follow(PMU_TEMPORARY, PMU_TEMPORARY, kScriptId).checked()});
}

}  // namespace

V8Layout read_v8_layout(const LoadedFile& file, RemoteMemory& memory) {
  const auto major = memory.at<int32_t>(file.symbol("_ZN2v88internal7Version6major_E"));
  const auto minor = memory.at<int32_t>(file.symbol("_ZN2v88internal7Version6minor_E"));
  const bool is_known =
      (major == 11 && minor == 3) || (major == 12 && minor == 4) || (major == 13 && minor == 6);
  const std::string release =
      fmt::format("{}Node with V8 {}.{}", is_known ? "this build of " : "", major, minor);
  if (!is_known) throw Unsupported{release};
  // A symbol's name ends with the type of its field, which changes more often than the rest.
  const auto stated = [&](const std::string& name) {
    const auto found = file.exports.lower_bound("v8dbg_" + name);
    if (found == file.exports.end() || !found->first.starts_with("v8dbg_" + name))
      throw Unsupported{release};
    return int64_t{memory.at<int32_t>(found->second + file.bias)};
  };
  const auto type = [&](const std::string& name) {
    return static_cast<uint16_t>(stated("type_" + name + "__"));
  };
  const auto slot = [&](const std::string& name) {
    return 16 + 8 * stated("DeoptimizationData" + name + "Index");
  };
  // A build with pointer compression has narrower integers.
  if (stated("SmiShiftSize") != 31) throw Unsupported{release};
  return {.major = major,
          .shared_of_closure = stated("class_JSFunction__shared__"),
          .name_of_shared = stated("class_SharedFunctionInfo__name_or_scope_info__"),
          .script_of_shared = stated("class_SharedFunctionInfo__script"),
          .literal_id_of_shared = stated("class_SharedFunctionInfo__flags__") + 4,
          .first_local_of_scope = 8 + 8 * stated("scopeinfo_idx_first_vars"),
          .flags_of_page = major == 11 ? 8 : 0,
          .types = {type("SharedFunctionInfo"), type("ScopeInfo"), type("Script"),
                    type("InstructionStream"), type("Code"),
                    type(major == 11   ? "FixedArray"
                         : major == 12 ? "TrustedFixedArray"
                                       : "ProtectedFixedArray")},
          .deoptimization_data = major == 11 ? 16 : 8,
          .instruction_bytes = major == 11 ? 56 : stated("class_Code__instruction_size__"),
          .literals = slot("LiteralArray"),
          .inlining_positions = slot("InliningPositions"),
          .outer_function = slot(major == 13 ? "WrappedSharedFunctionInfo" : "SharedFunctionInfo")};
}

V8Heap::V8Heap(const V8Layout& layout) : layout_(layout), walk_(v8_walk(layout)) {}

uint64_t V8Heap::field(uint64_t object, int64_t offset, RemoteMemory& memory) {
  require_sense(is_object(object));
  return memory.word(object - 1 + offset);
}

uint16_t V8Heap::type_of(uint64_t object, RemoteMemory& memory) {
  // The maps of the types that matter here are in read-only memory.
  return field(field(object, 0, memory), 8, memory.constants()) >> 32;
}

uint32_t V8Heap::line_at(uint64_t shared, uint64_t position, RemoteMemory& memory) {
  const uint64_t script = field(shared, layout_.script_of_shared, memory);
  const uint64_t text = field(script, kScriptText, memory);
  if (!is_v8_string(text, memory) || position > kMaxScriptCharacters) return 0;
  const FlatString flat = flat_string(text, memory);
  if (position > flat.length) return 0;
  const uint64_t key = pmu_hash(pmu_hash(0, script), field(script, kScriptId, memory));
  std::shared_ptr<LineEnds> ends = line_ends_.find(key);
  if (!ends) ends = std::make_shared<LineEnds>();
  while (ends->searched < position) {
    if (ends->positions.size() > kMaxScriptLines) return 0;
    const uint64_t count =
        std::min(flat.length - ends->searched, RemoteMemory::kMaxRangeBytes / flat.width);
    const std::string part =
        memory.read_once({flat.characters + ends->searched * flat.width, count * flat.width});
    for (size_t at = part.find('\n'); at != std::string::npos; at = part.find('\n', at + 1)) {
      if (flat.width == 1 || (at % 2 == 0 && part[at + 1] == 0))
        ends->positions.push_back(ends->searched + at / flat.width);
    }
    ends->searched += count;
    line_ends_.keep(key, ends, ends->positions.capacity() * sizeof(uint32_t));
  }
  const auto before = std::ranges::lower_bound(ends->positions, position) - ends->positions.begin();
  return std::max<int64_t>(0, 1 + before + small_integer(field(script, kScriptLineOffset, memory)));
}

// A function that has been compiled has its name in its ScopeInfo, after its local variables. Then
// come a number and the name that the parser has inferred from an assignment.
ScriptFunction V8Heap::read_function(uint64_t shared, RemoteMemory& memory) {
  require_sense(type_of(shared, memory) == layout_.types.shared);
  const uint64_t scope = field(shared, layout_.name_of_shared, memory);
  const uint64_t script = field(shared, layout_.script_of_shared, memory);
  memory.prefetch({scope, script});
  if (type_of(script, memory) != layout_.types.script) {
    const std::string name = v8_text(scope, memory);
    return {name.empty() ? "<built-in>" : name, "", Ownership::kStandardLibrary};
  }
  ScriptFunction function{.file = v8_text(field(script, kScriptName, memory), memory)};
  if (function.file.starts_with("file://")) function.file.erase(0, std::size("file://") - 1);
  if (function.file.empty()) function.file = "<eval>";
  if (function.file.starts_with("node:")) function.ownership = Ownership::kStandardLibrary;
  if (has_any_part(function.file, {"/node_modules/", "/usr/share/nodejs/"}))
    function.ownership = Ownership::kPackage;

  if (memory.at<uint32_t>(shared - 1 + layout_.literal_id_of_shared) == 0) {
    function.name = name_by_place("<module>", function.file);
    return function;
  }
  require_sense(type_of(scope, memory) == layout_.types.scope);
  const int64_t locals = small_integer(field(scope, kLocalCountOfScope, memory));
  const int64_t name =
      layout_.first_local_of_scope + 8 * (locals + (locals < kMaxInlineLocals ? locals : 1));
  function.name = v8_text(field(scope, name, memory), memory);
  if (function.name.empty()) function.name = v8_text(field(scope, name + 16, memory), memory);
  if (function.name.empty() || has_any_part(function.name, {"<computed>"})) {
    // The function's position has moved to the front of its ScopeInfo with V8 13.
    const int64_t start = small_integer(field(scope, layout_.major >= 13 ? 32 : name + 24, memory));
    function.name = name_by_place("<anonymous>", function.file, line_at(shared, start, memory));
  }
  return function;
}

SharedFunction V8Heap::function_of(const pmu_script_frame& frame, RemoteMemory& memory) {
  return functions_.find(key_by_address(frame), walk_, frame, memory,
                         [&] { return read_function(frame.values[PMU_FUNCTION], memory); });
}

SharedFunction V8Heap::function_of_shared(uint64_t shared, RemoteMemory& memory) {
  pmu_script_frame frame{};
  frame.values[PMU_FUNCTION] = shared;
  frame.check = check_word_now(walk_, frame, memory);
  return function_of(frame, memory);
}

SharedFunction V8Heap::function_of_old_closure(uint64_t closure, RemoteMemory& memory) {
  const uint64_t page = closure - closure % kV8PageBytes;
  if ((memory.word(page + layout_.flags_of_page) & kYoungPageFlags) != 0) return nullptr;
  return function_of_shared(field(closure, layout_.shared_of_closure, memory), memory);
}

}  // namespace pmuscope

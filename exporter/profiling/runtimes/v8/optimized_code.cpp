#include "profiling/runtimes/v8/optimized_code.h"

#include <algorithm>

namespace pmuscope {
namespace {

constexpr uint64_t kMaxV8CodeBytes = 512 << 10;
constexpr uint64_t kV8CodeRangeBytes = 128 << 20;
constexpr uint64_t kStreamAlignment = 16;
constexpr int64_t kInstructionsOfCode = 40;
constexpr int64_t kElementsOfArray = 16;
// Code that still runs the same function is checked only this often. Only that function's own new
// code could mislead, and that is made before a collection frees the old, and so lies elsewhere.
constexpr uint64_t kSameFunctionNs = 10'000'000'000;
constexpr size_t kMaxV8InlineDepth = 32;
constexpr size_t kV8CallBytes = 128;  // what one call of one position takes in the cache

// A source position has the number of an inlined call, and an offset in its script, each plus 1.
int64_t inlined_call_of(uint64_t position) {
  return static_cast<int64_t>(position >> 31 & 0xffff) - 1;
}
uint64_t script_offset_of(uint64_t position) { return (position >> 1 & 0x3fffffff) - 1; }
constexpr uint64_t kInlinedCallBits = 0xffffULL << 31;

int64_t take_zigzag(ByteReader& reader) {
  const uint64_t value = reader.uleb();
  return static_cast<int64_t>(value >> 1) ^ -static_cast<int64_t>(value & 1);
}

uint64_t array_length(uint64_t array, RemoteMemory& memory) {
  return V8Heap::small_integer(V8Heap::field(array, 8, memory));
}

}  // namespace

std::shared_ptr<OptimizedCode::Code> OptimizedCode::known_code_at(uint64_t address) {
  std::shared_ptr<Code> code = codes_.find_at_or_before(address);
  return code && address < code->end && !code->is_gone() ? code : nullptr;
}

// The range is filled from its start, so the code that is not known yet lies above.
bool OptimizedCode::is_near_known_code(uint64_t address) const {
  return latest_start_ != 0 && address - latest_start_ < kV8CodeRangeBytes;
}

// Machine code follows the header of its InstructionStream, which begins with two objects.
uint64_t OptimizedCode::find_instruction_stream(uint64_t address, RemoteMemory& memory) {
  for (uint64_t end = address - address % kStreamAlignment; address - end < kMaxV8CodeBytes;) {
    const uint64_t start = (end - 1) - (end - 1) % PageCache::kPageBytes;
    const std::string page = memory.bytes(start, end - start);
    for (; end > start; end -= kStreamAlignment) {
      ByteReader header(page, end - kStreamAlignment - start);
      const auto map = header.read<uint64_t>();
      if (!V8Heap::is_object(map) || !V8Heap::is_object(header.read<uint64_t>())) continue;
      const auto type = [&] {
        return memory.word_if_readable(map - 1 + 8).value_or(0) >> 32 & 0xffff;
      };
      if (stream_map_ != 0 ? map != stream_map_ : type() != heap_.layout().types.instructions)
        continue;
      stream_map_ = map;
      return end - kStreamAlignment;
    }
  }
  throw Unreadable();
}

std::shared_ptr<OptimizedCode::Code> OptimizedCode::read_code(uint64_t address,
                                                              RemoteMemory& memory) {
  const V8Layout& layout = heap_.layout();
  auto code = std::make_shared<Code>();
  code->object = code->witness_word(memory, find_instruction_stream(address, memory) + 8);
  require_sense(V8Heap::type_of(code->object, memory) == layout.types.code);
  code->start = V8Heap::field(code->object, kInstructionsOfCode, memory);
  code->end = code->start + memory.at<uint32_t>(code->object - 1 + layout.instruction_bytes);
  require_sense(code->start <= address && address < code->end);

  // Baseline code keeps other things in the same fields.
  const uint64_t data = code->witness_word(memory, code->object - 1 + layout.deoptimization_data);
  const uint64_t table = V8Heap::field(code->object, layout.deoptimization_data + 8, memory);
  memory.prefetch({data, table});
  code->is_optimized = V8Heap::is_object(data) &&
                       V8Heap::type_of(data, memory) == layout.types.deoptimization_data &&
                       array_length(data, memory) > 0;
  if (code->is_optimized) {
    const std::string bytes =
        memory.bytes(table - 1 + kElementsOfArray, array_length(table, memory));
    std::pair<uint32_t, uint64_t> row;
    for (ByteReader reader(bytes); !reader.at_end();) {
      // The sign of the first number says whether a statement begins here.
      const int64_t step = take_zigzag(reader);
      row.first += step < 0 ? -(step + 1) : step;
      row.second += take_zigzag(reader);
      code->positions.push_back(row);
    }
  }
  codes_.erase(code->start, code->end);
  latest_start_ = code->start;
  return code;
}

std::vector<ScriptFrame> OptimizedCode::read_calls(const Code& code, uint64_t position,
                                                   const RuntimeSample& sample) {
  RemoteMemory& memory = sample.memory;
  const V8Layout& layout = heap_.layout();
  const uint64_t data = V8Heap::field(code.object, layout.deoptimization_data, memory);
  uint64_t outer = V8Heap::field(data, layout.outer_function, memory);
  if (inlined_call_of(position) >= 0) {
    memory.prefetch({outer, V8Heap::field(data, layout.inlining_positions, memory),
                     V8Heap::field(data, layout.literals, memory)});
  }
  if (V8Heap::type_of(outer, memory) != layout.types.shared)
    outer = V8Heap::field(outer, 8, memory);
  std::vector<ScriptFrame> calls;
  const auto add = [&](uint64_t shared, bool is_inlined) {
    SharedFunction function = heap_.function_of_shared(shared, memory);
    require_sense(function && calls.size() < kMaxV8InlineDepth);
    const bool has_line = sample.wants_lines && !function->file.empty();
    calls.push_back(
        {.function = std::move(function),
         .line = has_line ? heap_.line_at(shared, script_offset_of(position), memory) : 0,
         .is_inlined = is_inlined});
  };
  // An inlined call has the position that it was called from, and the index of its function.
  while (inlined_call_of(position) >= 0) {
    const uint64_t table = V8Heap::field(data, layout.inlining_positions, memory);
    const int64_t entry = kElementsOfArray + 16 * inlined_call_of(position);
    const auto index = static_cast<int32_t>(V8Heap::field(table, entry + 8, memory));
    const uint64_t literals = V8Heap::field(data, layout.literals, memory);
    constexpr uint64_t kWeakBit = 2;
    add(index < 0
            ? outer
            : V8Heap::field(literals, kElementsOfArray + 8 * int64_t{index}, memory) & ~kWeakBit,
        true);
    position = V8Heap::field(table, entry, memory);
  }
  add(outer, false);
  return calls;
}

std::vector<ScriptFrame> OptimizedCode::calls_at(uint64_t address, const SharedFunction& function,
                                                 const RuntimeSample& sample) {
  try {
    std::shared_ptr<Code> code = known_code_at(address);
    const uint64_t sample_ns = sample.sample.time_ns;
    if (code) {
      const bool is_expected = function && code->function == function;
      Watched::check({code.get()},
                     sample_ns - (is_expected ? std::min(kSameFunctionNs, sample_ns) : 0),
                     sample.memory);
      if (code->is_gone()) code = nullptr;
    }
    const auto keep = [&] {
      codes_.keep(code->start, code,
                  sizeof(Code) + code->witness_bytes() + code->calls.size() * 2 * kV8CallBytes +
                      code->positions.capacity() * sizeof(code->positions[0]));
    };
    if (!code) {
      code = read_code(address, sample.memory);
      keep();
    }
    if (!code->function) code->function = function;
    if (!code->is_optimized) return {};
    const auto after = std::ranges::upper_bound(code->positions, address - code->start, {},
                                                &std::pair<uint32_t, uint64_t>::first);
    uint64_t position = after == code->positions.begin() ? 0 : std::prev(after)->second;
    if (!sample.wants_lines) position &= kInlinedCallBits;
    if (!code->calls.contains(position)) {
      code->calls.emplace(position, read_calls(*code, position, sample));
      keep();
    }
    std::vector<ScriptFrame> calls = code->calls.at(position);
    calls.back().address = address;
    calls.back().code_start = code->start;
    return calls;
  } catch (const Unreadable&) {
    return {};
  }
}

}  // namespace pmuscope

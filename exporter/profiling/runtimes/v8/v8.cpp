#include "profiling/runtimes/v8/v8.h"

#include <algorithm>

#include "profiling/runtimes/v8/optimized_code.h"

namespace pmuscope {
namespace {

// A frame of generated code, in the chain of frame pointers.
struct ChainedFrame {
  uint64_t address = 0;
  uint64_t fp = 0;
  size_t native = 0;
  bool is_jit = false;  // otherwise it is in one of V8's builtins, such as its interpreter
};

bool is_same_function(const SharedFunction& a, const SharedFunction& b) {
  return a == b || (a && b && a->name == b->name && a->file == b->file);
}

// Past the end of the copied stack, the sampler's own walk may still have frames. Returns whether
// the chain is whole.
bool find_chain(const RuntimeSample& sample, std::span<const NativeFrame> native,
                std::vector<ChainedFrame>& chain) {
  for (size_t i = 0; i < native.size(); ++i) {
    if (native[i].is_generated)
      chain.push_back({native[i].address, native[i].registers.fp, i, !native[i].file});
  }
  if (sample.is_unwound_whole || chain.empty()) return sample.is_unwound_whole;
  const auto frames = sample.sample.walked.frames;
  auto frame = std::ranges::find(frames, chain.back().fp,
                                 [](const auto& each) { return each.values[PMU_FRAME]; });
  for (; frames.end() - frame > 1; ++frame) {
    const uint64_t address = frame->values[PMU_POSITION] - 1;
    const CodeInfo code = sample.code_at(address);
    if (is_generated_code(code))
      chain.push_back({address, std::next(frame)->values[PMU_FRAME], native.size(), !code.file});
  }
  return frame != frames.end() && frames.size() < PMU_MAX_SCRIPT_FRAMES;
}

class V8 final : public Runtime {
 public:
  explicit V8(const V8Layout& layout) : heap_(layout), optimized_(heap_) {}

  const pmu_walk& walk() const override { return heap_.walk(); }

  bool has_code_range_at(uint64_t address) const override {
    return optimized_.is_near_known_code(address);
  }

  ScriptStack frames(const RuntimeSample& sample, std::span<const NativeFrame> native) override {
    std::vector<ChainedFrame> chain;
    chain.reserve(native.size());
    ScriptStack stack{.is_whole = find_chain(sample, native, chain)};
    stack.frames.reserve(2 * chain.size());
    const std::vector<uint64_t> callers = possible_callers(sample, native.front());
    for (const ChainedFrame& frame : chain) {
      const size_t first = stack.frames.size();
      add_frame(sample, frame, frame.native == 0 ? callers : std::vector<uint64_t>(), stack.frames);
      // A builtin that was interrupted usually works in its caller's frame.
      const size_t index = frame.native == 0 && !frame.is_jit ? 1 : frame.native;
      for (size_t i = first; i < stack.frames.size(); ++i) stack.frames[i].native = index;
    }
    return stack;
  }

 private:
  // The sampled code may have no frame of its own, or not yet. Its caller is then at one of these.
  static std::vector<uint64_t> possible_callers(const RuntimeSample& sample,
                                                const NativeFrame& top) {
    std::vector<uint64_t> callers;
    if (!top.is_generated) return callers;
    const auto word = [&](uint64_t offset) {
      return sample.copy.word_at(top.registers.sp + offset).value_or(0);
    };
    const bool is_pushed = sample.sample.architecture->call_pushes;
    for (const uint64_t address : {is_pushed ? word(0) : top.registers.link, word(8)}) {
      const CodeInfo code = sample.code_at(address);
      if (code.is_mapped && !code.file) callers.push_back(address - 1);
    }
    return callers;
  }

  // Returns nothing if the frame is not a function's, and null if its function cannot be named.
  std::optional<SharedFunction> function_at(const RuntimeSample& sample, uint64_t fp) {
    // A frame that is still being built has stale words below the stack pointer.
    const uint64_t sp = sample.copy.registers[sample.sample.architecture->stack_pointer];
    if (fp < sp + 16) return std::nullopt;
    const auto frames = sample.sample.walked.frames;
    // The chain leads up the stack, unless it is broken.
    const auto walked = std::partition_point(frames.begin(), frames.end(), [&](const auto& each) {
      return each.values[PMU_FRAME] < fp;
    });
    if (walked != frames.end() && walked->values[PMU_FRAME] == fp) {
      if (!V8Heap::is_object(walked->values[PMU_DETAIL])) return std::nullopt;
      return heap_.function_of(*walked, sample.memory);
    }
    // A library had put the frame pointer to another use, so the sampler could not start from it.
    const uint64_t closure = sample.copy.word_at(fp - 16).value_or(0);
    if (!V8Heap::is_object(sample.copy.word_at(fp - 8).value_or(0)) || !V8Heap::is_object(closure))
      return std::nullopt;
    try {
      return heap_.function_of_old_closure(closure, sample.memory);
    } catch (const Unreadable&) {
      return nullptr;
    }
  }

  // The frame's closure is exact, so what the machine code says is used only where the two agree.
  void add_frame(const RuntimeSample& sample, const ChainedFrame& frame,
                 const std::vector<uint64_t>& callers, std::vector<ScriptFrame>& frames) {
    const auto append = [&](const std::vector<ScriptFrame>& calls) {
      frames.insert(frames.end(), calls.begin(), calls.end());
    };
    const std::optional<SharedFunction> function = function_at(sample, frame.fp);
    const auto agrees = [&](const std::vector<ScriptFrame>& calls) {
      return !calls.empty() && function && is_same_function(*function, calls.back().function);
    };
    const auto calls = frame.is_jit
                           ? optimized_.calls_at(frame.address, function.value_or(nullptr), sample)
                           : std::vector<ScriptFrame>();
    if (agrees(calls)) return append(calls);
    for (const uint64_t caller : callers) {
      const std::vector<ScriptFrame> outer =
          optimized_.calls_at(caller, function.value_or(nullptr), sample);
      if (!agrees(outer)) continue;
      append(calls);
      return append(outer);
    }
    if (function)
      frames.push_back({.function = *function, .address = frame.is_jit ? frame.address : 0});
  }

  V8Heap heap_;
  OptimizedCode optimized_;
};

std::unique_ptr<Runtime> attach_v8(const LoadedFile& file, const RuntimeSample& sample) {
  return std::make_unique<V8>(read_v8_layout(file, sample.memory));
}

}  // namespace

const RuntimeSupport kV8{.language = "JavaScript",
                         .supported = "Node 20, 22 and 24",
                         .file_names = R"(node|nodejs|libnode\.so[0-9.]*)",
                         .symbols =
                             "_ZN2v88internal7Version6m(aj|in)or_E|v8dbg_(type_|class_(JSFunction|"
                             "Shared|Code)|Deopt|Smi|scopeinfo).*",
                         .key_symbol = "_ZN2v88internal7Version6major_E",
                         .shows_inner_frames = true,
                         .yields_to_listing = true,
                         .attach = attach_v8};

}  // namespace pmuscope

#include "profiling/runtimes/ruby/ruby.h"

#include <fmt/core.h>

#include <array>

#include "profiling/runtimes/interleave.h"
#include "profiling/runtimes/ruby/ruby_objects.h"
#include "profiling/runtimes/walk.h"

namespace pmuscope {
namespace {

constexpr std::array<RubyLayout, 3> kRubyLayouts = {
    {{1, 64, 120, 176, 1 << 12}, {3, 56, 112, 168, 1 << 12}, {4, 56, 112, 168, 1 << 13}}};

// Offsets in an execution context, in a control frame, and from a frame's environment pointer.
enum RubyContext { kVmStack = 0, kVmStackWords = 8, kInnermostFrame = 16 };
enum RubyFrame { kRubyPc = 0, kRubySequence = 16, kRubyEnvironment = 32 };
enum RubyEnvironment { kEnvironmentFlags = 0, kOuterEnvironment = -8, kEnvironmentMethod = -16 };
// An environment's flags.
constexpr uint16_t kIsMethodsEnvironment = 0x2;
constexpr uint16_t kIsCFrame = 0x80;
constexpr uint64_t kFrameTypeMask = 0x7fff0001;
constexpr uint64_t kDummyFrameType = 0x79990001;

// A block that is nested deeper is named without its class.
constexpr int kMaxBlockNesting = 5;
// The thread-local variables of a program and its libraries take less than this.
constexpr int64_t kMaxThreadLocalBytes = 16 << 10;

pmu_walk ruby_walk(const RubyLayout& layout, int64_t context_offset) {
  std::vector loads = {Load(PMU_POSITION, PMU_FRAME, kRubyPc),
                       Load(PMU_FUNCTION, PMU_FRAME, kRubySequence),
                       Load(PMU_TEMPORARY, PMU_FRAME, kRubyEnvironment),
                       Load(PMU_FLAGS, PMU_TEMPORARY, kEnvironmentFlags),
                       Load(PMU_OTHER_TEMPORARY, PMU_TEMPORARY, kEnvironmentFlags)};
  // Go out from a block's environment to that of its method.
  for (int i = 0; i < kMaxBlockNesting; ++i) {
    for (const Load& load : {Load(PMU_TEMPORARY, PMU_TEMPORARY, kOuterEnvironment),
                             Load(PMU_OTHER_TEMPORARY, PMU_TEMPORARY, kEnvironmentFlags)}) {
      loads.push_back(load.when(PMU_OTHER_TEMPORARY, kIsMethodsEnvironment, 0));
    }
  }
  // A method that uses variables such as $1 has its entry behind an object that holds those.
  loads.insert(
      loads.end(),
      {Load(PMU_DETAIL, PMU_TEMPORARY, kEnvironmentMethod), Load(PMU_TEMPORARY, PMU_DETAIL, 0),
       Load(PMU_DETAIL, PMU_DETAIL, 8)
           .when(PMU_TEMPORARY, ruby::kInternalTypeMask, ruby::kSpecialVariables)});
  // A short label has its text in these two words.
  for (const Load& load :
       {Load(PMU_TEMPORARY, PMU_FUNCTION, ruby::kBody), Load(PMU_NEXT, PMU_TEMPORARY, ruby::kCode),
        Load(PMU_NEXT, PMU_TEMPORARY, ruby::kPath),
        Load(PMU_NEXT, PMU_TEMPORARY, ruby::kFirstLine, 4),
        Load(PMU_TEMPORARY, PMU_TEMPORARY, ruby::kLabel),
        Load(PMU_NEXT, PMU_TEMPORARY, layout.minor == 1 ? 16 : 32),
        Load(PMU_NEXT, PMU_TEMPORARY, 24)}) {
    loads.push_back(load.when(PMU_FLAGS, kIsCFrame, 0).checked());
  }
  return with_loads({.address = static_cast<uint64_t>(context_offset),
                     .origin = PMU_AT_THREAD_POINTER,
                     .stride = layout.frame_bytes},
                    {Load(PMU_TEMPORARY, PMU_FRAME, 0), Load(PMU_POSITION, PMU_TEMPORARY, kVmStack),
                     Load(PMU_FLAGS, PMU_TEMPORARY, kVmStackWords),
                     Load(PMU_NEXT, PMU_TEMPORARY, kInnermostFrame)},
                    loads);
}

// An execution context has its frames at the top of its stack, and the outermost is a dummy.
bool is_execution_context(uint64_t address, const RubyLayout& layout, RemoteMemory& memory) {
  const auto word = [&](uint64_t at) { return memory.word_if_readable(at).value_or(0); };
  const uint64_t stack = word(address + kVmStack);
  const uint64_t end = stack + word(address + kVmStackWords) * sizeof(uint64_t);
  const uint64_t frame = word(address + kInnermostFrame);
  return frame > stack && frame < end && (end - frame) % layout.frame_bytes == 0 &&
         (word(word(end - layout.frame_bytes + kRubyEnvironment)) & kFrameTypeMask) ==
             kDummyFrameType;
}

// Each thread has its execution context in a thread-local variable, which has no symbol from 3.3.
// It is found by what it points to, and has the same offset in every thread.
int64_t find_context_offset(const RubyLayout& layout, const RuntimeSample& sample) {
  const int64_t step = sample.sample.architecture->elf_machine == EM_X86_64 ? -8 : 8;
  for (int64_t offset = step; std::abs(offset) < kMaxThreadLocalBytes; offset += step) {
    if (is_execution_context(sample.memory.word(sample.copy.thread_pointer + offset), layout,
                             sample.memory)) {
      return offset;
    }
  }
  throw Unreadable();
}

class Ruby final : public Runtime {
 public:
  Ruby(const RubyLayout& layout, uint64_t object_class, const RuntimeSample& sample)
      : objects_(layout, object_class, sample.memory),
        walk_(ruby_walk(layout, find_context_offset(layout, sample))) {}

  const pmu_walk& walk() const override { return walk_; }

  ScriptStack frames(const RuntimeSample& sample, std::span<const NativeFrame> native) override {
    ScriptStack stack{.is_whole = sample.sample.walked.is_whole};
    stack.frames.reserve(sample.sample.walked.frames.size());
    NativeCursor cursor(native);
    for (const pmu_script_frame& frame : sample.sample.walked.frames) {
      const uint64_t method = frame.values[PMU_DETAIL];
      // The names of methods in C are in a table that has no symbol, so those have only their
      // native frames.
      if ((frame.values[PMU_FLAGS] & kIsCFrame) != 0) {
        if (cursor.sees_extension()) cursor.pass_call_of(file_of_c_method(method, sample));
        continue;
      }
      if ((frame.values[PMU_FLAGS] & kFrameTypeMask) == kDummyFrameType) continue;
      const SharedFunction function = functions_.find(
          pmu_hash(key_by_address(frame), method), walk_, frame, sample.memory, [&] {
            return objects_.function(frame.values[PMU_FUNCTION], method, sample.memory,
                                     sample.wants_lines);
          });
      // The program counter is that of the next instruction.
      const uint64_t index = function ? (frame.values[PMU_POSITION] - function->code) / 8 : 0;
      const uint32_t line = function ? function->lines.at(std::max<uint64_t>(index, 1) - 1) : 0;
      stack.frames.push_back({function, line, cursor.move_to_runtime()});
    }
    return stack;
  }

 private:
  const CodeFile* file_of_c_method(uint64_t method, const RuntimeSample& sample) {
    std::shared_ptr<uint64_t> function = c_functions_.find(method);
    try {
      if (!function) {
        const uint64_t definition = sample.memory.word(method + ruby::kDefinition);
        function =
            std::make_shared<uint64_t>(sample.memory.word(definition + ruby::kBodyOfDefinition));
        c_functions_.keep(method, function, sizeof(uint64_t));
      }
    } catch (const Unreadable&) {
      return nullptr;
    }
    return sample.code_at(*function).file;
  }

  RubyObjects objects_;
  pmu_walk walk_;
  WalkedFunctions functions_;
  NameCache<uint64_t> c_functions_;  // by method entry
};

std::unique_ptr<Runtime> attach_ruby(const LoadedFile& file, const RuntimeSample& sample) {
  const auto [major, minor] =
      sample.memory.at<std::array<int32_t, 2>>(file.symbol("ruby_api_version"));
  const auto* layout = std::ranges::find(kRubyLayouts, minor, &RubyLayout::minor);
  if (major != 3 || layout == kRubyLayouts.end())
    throw Unsupported{fmt::format("Ruby {}.{}", major, minor)};
  return std::make_unique<Ruby>(*layout, sample.memory.word(file.symbol("rb_cObject")), sample);
}

}  // namespace

const RuntimeSupport kRuby{.language = "Ruby",
                           .supported = "Ruby 3.1, 3.3 and 3.4",
                           .file_names = R"(ruby[0-9.]*|libruby[-0-9.]*\.so[0-9.]*)",
                           .symbols = "ruby_api_version|rb_cObject",
                           .key_symbol = "ruby_api_version",
                           .serves_forks = true,
                           .attach = attach_ruby};

}  // namespace pmuscope

#include "profiling/runtimes/hotspot/hotspot.h"

#include <array>

#include "profiling/runtimes/hotspot/java_unwinder.h"

namespace pmuscope {
namespace {

// The registers in which the interpreter keeps the address of its bytecode.
constexpr size_t kX86BytecodeRegister = 13;
constexpr size_t kArm64BytecodeRegister = 22;

// The JVM's own threads run no Java, so they get one frame that says what they are for.
SharedFunction role_of_jvm_thread(std::string_view thread) {
  const auto role = [](const char* name) {
    return std::make_shared<const ScriptFunction>(
        ScriptFunction{name, "", Ownership::kStandardLibrary});
  };
  static const SharedFunction collector = role("[JVM garbage collector]");
  static const SharedFunction compiler = role("[JVM compiler]");
  static const SharedFunction operations = role("[JVM safepoint operations]");
  const auto is_one_of = [&](std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](auto each) { return thread.starts_with(each); });
  };
  if (is_one_of({"GC Thread#", "ParGC Thread#", "G1 ", "CMS ", "Shenandoah", "ZWorker", "ZDriver",
                 "ZDirector", "ZUn", "ZStat", "XWorker", "XDriver", "XDirector", "XUn", "XStat"})) {
    return collector;
  }
  if (is_one_of({"C1 CompilerThre", "C2 CompilerThre", "JVMCI", "Sweeper thread"})) return compiler;
  return thread == "VM Thread" ? operations : nullptr;
}

class HotSpot final : public Runtime {
 public:
  HotSpot(const JvmLayout& layout, RemoteMemory& memory) : layout_(layout), code_(layout, memory) {}

  const pmu_walk& walk() const override { return code_.walk(); }

  bool has_code_range_at(uint64_t address) const override { return code_.holds(address); }

  JitStep jit_step(const RuntimeSample& sample) override {
    return [this, &sample](const FrameRegisters& frame) {
      return JavaUnwinder(layout_, code_, sample).caller_of(frame);
    };
  }

  ScriptStack frames(const RuntimeSample& sample, std::span<const NativeFrame> native) override {
    ScriptStack stack{.is_whole = sample.is_unwound_whole};
    std::vector<std::shared_ptr<CodeBlob>> blobs;
    std::vector<uint64_t> interpreted;
    blobs.reserve(native.size());
    stack.frames.reserve(2 * native.size());
    for (const NativeFrame& frame : native) {
      blobs.push_back(code_.blob_at(frame.registers.pc, sample));
      if (blobs.back() && blobs.back()->kind == CodeBlob::Kind::kInterpreter)
        interpreted.push_back(method_address(sample, frame.registers));
    }
    code_.check_methods(interpreted, sample);

    for (size_t i = 0; i < native.size(); ++i) {
      const size_t first = stack.frames.size();
      if (!blobs[i]) {
        if (code_.holds(native[i].registers.pc)) stack.frames.emplace_back();
      } else if (blobs[i]->kind == CodeBlob::Kind::kInterpreter) {
        add_interpreted(sample, native[i].registers, stack.frames);
      } else if (blobs[i]->kind == CodeBlob::Kind::kMethod) {
        add_compiled(sample, blobs[i], native[i], stack.frames);
      }
      for (size_t j = first; j < stack.frames.size(); ++j) stack.frames[j].native = i;
    }
    // If some code was read too late, the stack may have been unwound by the wrong frame sizes.
    if (!code_.turnover().confirm(sample) && !stack.frames.empty())
      return {{{.native = stack.frames.front().native}}};
    if (SharedFunction role = role_of_jvm_thread(sample.sample.thread);
        role && stack.frames.empty())
      stack.frames.push_back({.function = std::move(role), .native = native.size()});
    return stack;
  }

 private:
  static uint64_t method_address(const RuntimeSample& sample, const FrameRegisters& frame) {
    return sample.copy.word_at(frame.fp + JavaUnwinder::kMethodSlot).value_or(0);
  }

  // A frame that is still being built is left out, and so counts for its caller.
  void add_interpreted(const RuntimeSample& sample, const FrameRegisters& frame,
                       std::vector<ScriptFrame>& frames) {
    const std::optional<uint64_t> saved = JavaUnwinder(layout_, code_, sample).bytecode_of(frame);
    const std::shared_ptr<JavaMethod> method =
        saved ? code_.method_at(method_address(sample, frame), sample) : nullptr;
    const auto is_its = [&](uint64_t bytecode) {
      return method && bytecode - method->function->code <= method->code_bytes;
    };
    // A native method has no bytecode.
    if (!method || (method->code_bytes != 0 && !is_its(saved.value_or(0)))) {
      if (!frame.was_interrupted) frames.emplace_back();
      return;
    }
    const bool is_x86 = sample.sample.architecture->call_pushes;
    const uint64_t live =
        sample.copy.registers[is_x86 ? kX86BytecodeRegister : kArm64BytecodeRegister];
    const uint64_t bytecode = frame.was_interrupted && is_its(live) ? live : saved.value_or(0);
    frames.push_back(
        {method->function, method->function->lines.at(bytecode - method->function->code)});
  }

  // A site describes the instructions that come before it.
  void add_compiled(const RuntimeSample& sample, const std::shared_ptr<CodeBlob>& blob,
                    const NativeFrame& frame, std::vector<ScriptFrame>& frames) {
    const bool is_within = frame.address >= blob->code && frame.address < blob->end;
    const uint64_t after = frame.registers.was_interrupted && is_within
                               ? frame.address + 1
                               : JavaUnwinder(layout_, code_, sample).pc_in(*blob, frame.registers);
    const bool is_in_prologue = after <= blob->frame_complete;
    for (const ScriptFrame& call :
         code_.calls_at(blob, is_in_prologue ? nullptr : blob->site_from(after), sample))
      frames.push_back(call);
    frames.back().address = frame.address;
    frames.back().code_start = blob->code;
  }

  JvmLayout layout_;
  CodeCache code_;
};

std::unique_ptr<Runtime> attach_hotspot(const LoadedFile& file, const RuntimeSample& sample) {
  if (sample.sample.architecture->elf_machine == EM_RISCV) throw Unsupported{"Java on riscv64"};
  return std::make_unique<HotSpot>(read_jvm_layout(file, sample.memory), sample.memory);
}

}  // namespace

const RuntimeSupport kHotSpot{.language = "Java",
                              .supported = "HotSpot 11, 17, 21 and 25, on x86_64 and arm64",
                              .file_names = R"(libjvm\.so)",
                              .symbols = "JNI_CreateJavaVM|gHotSpotVM.*",
                              .key_symbol = "JNI_CreateJavaVM",
                              .shows_inner_frames = true,
                              .attach = attach_hotspot};

}  // namespace pmuscope

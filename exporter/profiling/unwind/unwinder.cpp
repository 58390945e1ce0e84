#include "profiling/unwind/unwinder.h"

#include <ucontext.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "profiling/unwind/registers.h"

namespace pmuscope {
namespace {

// Bounds the time for one sample. A note in formats/notes.cpp quotes this number.
constexpr size_t kMaxUserFrames = 512;
constexpr size_t kUsualUserFrames = 64;
// A skid is some dozens of instructions long, which leaves room for only a few calls.
constexpr size_t kMaxSkidFrames = 4;
// A read this close beyond the copy means that the stack is too deep, and not that it is corrupt.
constexpr uint64_t kLargestLikelyFrame = 1 << 20;
constexpr uint64_t kUsualJitFrameBytes = 1 << 10;
// Where the machine context lies in a signal's frame, on arm64 and riscv64.
constexpr uint64_t kSignalContextOffset = 304;
static_assert(kHostArchitecture.elf_machine == EM_X86_64 ||
              kSignalContextOffset == sizeof(siginfo_t) + offsetof(ucontext_t, uc_mcontext));
// On x86 it lies here, and has the registers in these words. The last is the program counter's.
constexpr uint64_t kX86SignalContextOffset = 40;
constexpr std::array<uint8_t, 17> kX86SignalWords = {13, 12, 14, 11, 9, 8, 10, 15, 0,
                                                     1,  2,  3,  4,  5, 6, 7,  16};

// Arm's pointer authentication signs return addresses in their upper bits.
uint64_t without_signature(uint64_t address) {
#if defined(__aarch64__)
  register uint64_t link asm("x30") = address;
  asm("hint #7" : "+r"(link));  // xpaclri, which does nothing on older CPUs
  return link;
#else
  return address;
#endif
}

// On riscv64 the kernel reports the link register in the place of the first saved return address.
// The two agree only if the function has saved it, and has made no call since.
bool doubts_first_caller(std::span<const uint64_t> walk, const CodeLookup& code_at,
                         const Architecture& architecture) {
  if (architecture.elf_machine != EM_RISCV || walk.size() < 2) return false;
  const FrameRule* rule = code_at(walk[0]).rule;
  if (!rule || rule->cfa_register != architecture.frame_pointer ||
      std::ranges::count(rule->registers, architecture.return_address, &RegisterRule::number) == 0)
    return true;
  const uint64_t function_start = rule->function_start;
  const FrameRule* caller = code_at(walk[1] - 1).rule;
  return caller && caller->function_start == function_start;
}

bool keeps_frame_pointer(const CodeInfo& code, bool is_in_call, const Architecture& architecture) {
  if (!code.rule) return !code.is_vdso;
  if (code.rule->role == FrameRole::kInferred) return false;
  return (is_in_call && code.rule->has_frame_pointer_in_calls) ||
         (code.rule->cfa_register == architecture.frame_pointer &&
          code.rule->cfa_expression.empty());
}

// Adds the callers from walk[next] on, for as long as the last frame keeps a frame pointer.
void extend_by_walk(UserStack& stack, std::span<const uint64_t> walk, size_t next,
                    const CodeLookup& code_at, const Architecture& architecture) {
  for (CodeInfo code = code_at(stack.addresses.back()); code.is_mapped; ++next) {
    if (code.rule && code.rule->is_outermost) stack.end = StackEnd::kWhole;
    const bool has_frame_pointer = keeps_frame_pointer(code, next > 1, architecture);
    if (!has_frame_pointer || next >= walk.size() || stack.end == StackEnd::kWhole) return;
    code = code_at(walk[next] - 1);
    if (code.is_mapped) stack.addresses.push_back(walk[next] - 1);
  }
}

// This is a template, because constant register numbers make each frame about a tenth cheaper.
template <const Architecture& kArchitecture>
class Unwinder {
 public:
  Unwinder(const StackCopy& copy, const CodeLookup& code_at, const JitStep& jit_step)
      : copy_(copy), code_at_(code_at), jit_step_(jit_step), registers_{copy.pc} {
    std::copy_n(copy.registers.begin(), kArchitecture.registers, registers_.values.begin());
  }

  UserStack run() {
    UserStack stack{.end = StackEnd::kNoUnwindInfo};
    stack.addresses.reserve(kUsualUserFrames);
    stack.registers.reserve(kUsualUserFrames);
    while (stack.addresses.size() < kMaxUserFrames) {
      // On x86 the tables give the program counter the return address's number.
      if (kArchitecture.call_pushes)
        registers_.values[kArchitecture.return_address] = registers_.pc;
      uint64_t address = registers_.pc - (was_interrupted_ ? 0 : 1);
      if (!kArchitecture.call_pushes && code_at_(registers_.pc).is_signal_return)
        address = registers_.pc;
      const CodeInfo code = code_of_frame(address);
      if (!code.is_mapped && !stack.addresses.empty()) return stack;
      // A handler returns to the first instruction of this frame, which made no call.
      const bool made_no_call =
          code.rule && (code.rule->is_signal_frame || code.rule->role == FrameRole::kSignalReturn);
      stack.addresses.push_back(made_no_call ? registers_.pc : address);
      stack.registers.push_back(frame_registers());
      if (is_outermost(code)) {
        stack.end = StackEnd::kWhole;
        return stack;
      }
      // A signal may have interrupted code on a stack that was not copied.
      const uint64_t sp = registers_.get(kArchitecture.stack_pointer).value_or(copy_.start);
      left_the_copy_ = was_interrupted_ && stack.addresses.size() > 1 && !copy_.is_inner(sp) &&
                       !copy_.is_outer(sp);
      if (!code.is_mapped || !step(code)) {
        if (left_the_copy_) stack.end = StackEnd::kTooDeep;
        if (is_in_scheduler_) stack.end = StackEnd::kWhole;
        return stack;
      }
    }
    stack.end = StackEnd::kTooDeep;
    return stack;
  }

 private:
  static constexpr bool kIsArm = kArchitecture.elf_machine == EM_AARCH64;
  static constexpr bool kIsRiscv = kArchitecture.elf_machine == EM_RISCV;

  static bool is_inferred(const CodeInfo& code) {
    return code.rule && code.rule->role == FrameRole::kInferred;
  }

  // An inferred rule needs the start of an instruction, which for a caller is its return address.
  CodeInfo code_of_frame(uint64_t address) const {
    CodeInfo code = code_at_(address);
    if (address == registers_.pc || !is_inferred(code)) return code;
    const CodeInfo after = code_at_(registers_.pc);
    static const FrameRule kNoCaller{.cfa_register = StackCopy::kRegisters,
                                     .role = FrameRole::kInferred};
    const bool is_usable =
        is_inferred(after) || (after.rule && after.rule->role == FrameRole::kSignalReturn);
    code.rule = is_usable ? after.rule : &kNoCaller;
    return code;
  }

  bool is_outermost(const CodeInfo& code) const {
    if (code.rule && code.rule->is_outermost) return true;
    // The dynamic loader's entry point has no tables. The ABI marks it by a zero frame pointer.
    const bool has_no_rule =
        !code.rule || (is_inferred(code) && code.rule->cfa_register == StackCopy::kRegisters);
    return has_no_rule && code.is_in_file && !code.is_vdso && !was_interrupted_ &&
           registers_.get(kArchitecture.frame_pointer) == 0U;
  }

  std::optional<uint64_t> read(uint64_t address) {
    const std::optional<uint64_t> word = copy_.word_at(address);
    if (word) return word;
    const bool is_past_outer =
        copy_.outer_end != 0 && address - copy_.outer_end < kLargestLikelyFrame;
    left_the_copy_ = left_the_copy_ || is_past_outer || address - copy_.end < kLargestLikelyFrame;
    return std::nullopt;
  }

  FrameRegisters frame_registers() const {
    const auto value = [&](size_t number) { return registers_.get(number).value_or(0); };
    return {registers_.pc, value(kArchitecture.stack_pointer), value(kArchitecture.frame_pointer),
            without_signature(value(kArchitecture.return_address)), was_interrupted_};
  }

  bool step_by_runtime() {
    const FrameRegisters frame = frame_registers();
    const std::optional<FrameRegisters> found = jit_step_(frame);
    left_the_copy_ = left_the_copy_ || (!found && frame.sp + kUsualJitFrameBytes > copy_.end);
    if (!found) return false;
    Registers caller;
    caller.values[kArchitecture.stack_pointer] = found->sp;
    caller.values[kArchitecture.frame_pointer] = found->fp;
    return go_to(caller, found->pc, false);
  }

  bool step(const CodeInfo& code) {
    if (jit_step_ && !code.is_in_file) return step_by_runtime();
    if (code.is_signal_return) return step_out_of_signal();
    if (!code.rule) return (code.is_vdso && step_out_of_leaf()) || step_by_frame_pointer();
    switch (code.rule->role) {
      case FrameRole::kOrdinary:
        return step_by_rule(*code.rule);
      case FrameRole::kInferred:
        return step_by_inferred_rule(*code.rule);
      case FrameRole::kSignalReturn:
        return step_out_of_signal();
      default:
        return step_to_goroutine(*code.rule);
    }
  }

  // After a call that never returns comes the next function, whose rule says that it has no frame.
  bool step_by_inferred_rule(const FrameRule& rule) {
    const bool has_no_frame = rule.cfa_register == kArchitecture.stack_pointer &&
                              rule.cfa_offset <= (kArchitecture.call_pushes ? 8 : 0);
    return (was_interrupted_ || !has_no_frame) && step_by_rule(rule);
  }

  // The function's own frame is on the goroutine's stack, wherever the stack pointer is now.
  bool step_to_goroutine(const FrameRule& rule) {
    std::optional<uint64_t>& sp = registers_.values[kArchitecture.stack_pointer];
    const bool has_not_left = copy_.go.sp == copy_.registers[kArchitecture.stack_pointer];
    if (has_not_left) return step_by_rule(rule);
    left_the_copy_ = true;
    if (rule.role == FrameRole::kGoGrowsStack) return step_to_growing_function();

    // The runtime also calls C from the system stack itself, and then saves no stack pointer.
    const std::optional<uint64_t> pointer = registers_.get(kArchitecture.frame_pointer);
    if (rule.role == FrameRole::kGoCallsVdso ||
        (rule.role == FrameRole::kGoCallsC && pointer && copy_.is_inner(*pointer))) {
      if (!pointer || !rule.has_frame_pointer_in_calls) return false;
      sp = kArchitecture.call_pushes ? *pointer + 16 - rule.cfa_offset : *pointer + 8;
      return step_by_rule(rule);
    }
    // Until it makes its call, systemstack may be about to find that it need not change stacks.
    if (copy_.go.sp == 0 || (was_interrupted_ && rule.role == FrameRole::kGoSystemStack))
      return false;
    sp = copy_.go.sp;
    return step_by_rule(rule);
  }

  // A function asks for more stack before it has a frame. The runtime uses the same way to preempt
  // it, and the thread then goes on without a goroutine, or with one that stopped elsewhere.
  bool step_to_growing_function() {
    if (!copy_.go.is_known) return false;
    const FrameRule* rule = copy_.go.sp != 0 ? code_at_(copy_.go.pc).rule : nullptr;
    is_in_scheduler_ = !rule || rule->cfa_offset != (kArchitecture.call_pushes ? 8 : 0);
    if (is_in_scheduler_) return false;
    Registers caller;
    caller.values[kArchitecture.stack_pointer] = copy_.go.sp;
    caller.values[kArchitecture.return_address] = copy_.go.link;
    return go_to(caller, copy_.go.pc, true);
  }

  bool go_to(const Registers& caller, std::optional<uint64_t> pc, bool was_interrupted) {
    if (!pc) return false;
    // A caller's frame lies above its callee's, unless a signal handler runs on another stack.
    const auto from = registers_.get(kArchitecture.stack_pointer);
    const auto to = caller.get(kArchitecture.stack_pointer);
    const bool goes_back = from && to && (*to < *from || (*to == *from && !was_interrupted_));
    if (goes_back && !was_interrupted) return false;
    registers_.values = caller.values;
    registers_.pc = without_signature(*pc);
    was_interrupted_ = was_interrupted;
    return true;
  }

  std::optional<uint64_t> cfa_of(const FrameRule& rule) const {
    if (!rule.cfa_expression.empty()) return evaluate(rule.cfa_expression, {}, registers_, copy_);
    if (const auto base = registers_.get(rule.cfa_register)) return *base + rule.cfa_offset;
    // On Arm a frame pointer does not tell the caller's stack pointer, but it does point to where
    // the caller has saved its own.
    const auto saved =
        std::ranges::find(rule.registers, kArchitecture.frame_pointer, &RegisterRule::number);
    const auto pointer = registers_.get(kArchitecture.frame_pointer);
    if (kIsArm && rule.cfa_register == kArchitecture.stack_pointer && pointer &&
        saved != rule.registers.end() && saved->kind == RegisterRule::kAtCfaPlus) {
      return *pointer - saved->value;
    }
    return std::nullopt;
  }

  std::optional<uint64_t> value_by(const RegisterRule& rule, uint64_t cfa) {
    switch (rule.kind) {
      case RegisterRule::kAtCfaPlus:
        return read(cfa + rule.value);
      case RegisterRule::kCfaPlus:
        return cfa + rule.value;
      case RegisterRule::kInRegister:
        return registers_.get(rule.value);
      case RegisterRule::kExpression:
        return evaluate(rule.expression, cfa, registers_, copy_);
      case RegisterRule::kAtExpression: {
        const std::optional<uint64_t> address = evaluate(rule.expression, cfa, registers_, copy_);
        return address ? read(*address) : std::nullopt;
      }
      default:
        return std::nullopt;
    }
  }

  bool step_by_rule(const FrameRule& rule) {
    const std::optional<uint64_t> cfa = cfa_of(rule);
    if (!cfa) return false;
    Registers caller = registers_;
    caller.values[kArchitecture.stack_pointer] = cfa;
    // Only the innermost function can still have its return address in the register.
    if (!was_interrupted_ || kArchitecture.call_pushes)
      caller.values[kArchitecture.return_address].reset();
    for (const RegisterRule& each : rule.registers)
      caller.values[each.number] = value_by(each, *cfa);
    return go_to(caller, caller.get(rule.return_register), rule.is_signal_frame);
  }

  // A frame pointer leads to two words: the caller's frame pointer, and the return address.
  std::optional<uint64_t> frame_record() const {
    const auto pointer = registers_.get(kArchitecture.frame_pointer);
    return pointer && kIsRiscv ? std::optional(*pointer - 16) : pointer;
  }

  bool step_by_frame_pointer() {
    const std::optional<uint64_t> record = frame_record();
    if (!record || *record < registers_.get(kArchitecture.stack_pointer).value_or(0)) return false;
    Registers caller;
    caller.values[kArchitecture.frame_pointer] = read(*record);
    if (!kIsArm) caller.values[kArchitecture.stack_pointer] = *record + 16;
    if (kIsArm && caller.get(kArchitecture.frame_pointer) == record) return false;
    return go_to(caller, read(*record + 8), false);
  }

  // A function of the vDSO that has made no frame record still has its caller in the link register.
  bool step_out_of_leaf() {
    const std::optional<uint64_t> link = registers_.get(kArchitecture.return_address);
    const std::optional<uint64_t> record = frame_record();
    if (kArchitecture.call_pushes || !was_interrupted_ || !link || !record) return false;
    const uint64_t caller_pc = without_signature(*link);
    if (code_at_(caller_pc).is_vdso ||
        without_signature(read(*record + 8).value_or(0)) == caller_pc)
      return false;
    Registers caller;
    caller.values[kArchitecture.frame_pointer] = registers_.get(kArchitecture.frame_pointer);
    return go_to(caller, link, false);
  }

  // The kernel has put the interrupted registers on the stack. Except on x86, they are in the order
  // of struct pt_regs.
  bool step_out_of_signal() {
    const std::optional<uint64_t> frame = registers_.get(kArchitecture.stack_pointer);
    if (!frame) return false;
    constexpr bool kIsX86 = kArchitecture.call_pushes;
    const uint64_t fault_address_bytes = kIsArm ? 8 : 0;
    const uint64_t saved =
        *frame + (kIsX86 ? kX86SignalContextOffset : kSignalContextOffset + fault_address_bytes);
    Registers caller;
    for (size_t number = 0; number < kArchitecture.registers; ++number) {
      caller.values[number] = read(saved + 8 * (kIsX86 ? size_t{kX86SignalWords[number]} : number));
    }
    return go_to(caller, read(saved + 8 * kArchitecture.pc_word), true);
  }

  const StackCopy& copy_;
  const CodeLookup& code_at_;
  const JitStep& jit_step_;
  Registers registers_;
  // The pc is that of an interrupted instruction, and not a return address.
  bool was_interrupted_ = true;
  bool left_the_copy_ = false;
  bool is_in_scheduler_ = false;  // Go's
};

}  // namespace

UserStack check_frame_pointers(std::span<const uint64_t> walk, const CodeLookup& code_at,
                               const Architecture& architecture) {
  UserStack stack{{walk[0]}};
  if (doubts_first_caller(walk, code_at, architecture)) walk = walk.first(1);
  extend_by_walk(stack, walk, 1, code_at, architecture);
  return stack;
}

UserStack unwind(const StackCopy& copy, std::span<const uint64_t> walk, const CodeLookup& code_at,
                 const Architecture& architecture, const JitStep& jit_step) {
  UserStack stack = &architecture == &kX86     ? Unwinder<kX86>(copy, code_at, jit_step).run()
                    : &architecture == &kArm64 ? Unwinder<kArm64>(copy, code_at, jit_step).run()
                                               : Unwinder<kRiscv64>(copy, code_at, jit_step).run();
  if (stack.end == StackEnd::kWhole) return stack;
  // Find the last unwound frame in the kernel's walk, and continue from there. In a recursion its
  // address occurs several times, so take the same occurrence.
  const uint64_t last = stack.addresses.back();
  auto times = std::ranges::count(stack.addresses, last);
  const size_t first = doubts_first_caller(walk, code_at, architecture) ? 2 : 0;
  for (size_t i = first; i < walk.size() && times > 0; ++i) {
    if (walk[i] - (i == 0 ? 0 : 1) == last && --times == 0)
      extend_by_walk(stack, walk, i + 1, code_at, architecture);
  }
  return stack;
}

void remove_skid(uint64_t precise_address, std::vector<uint64_t>& kernel_frames,
                 std::vector<uint64_t>& user_frames, const CodeLookup& code_at) {
  // The kernel's functions are not known yet, so the innermost frame is simply replaced.
  if (is_kernel_address(precise_address)) {
    kernel_frames.resize(std::max<size_t>(kernel_frames.size(), 1));
    kernel_frames[0] = precise_address;
    return;
  }
  kernel_frames.clear();
  const auto function_of = [&](uint64_t address) {
    const FrameRule* rule = code_at(address).rule;
    return rule ? rule->function_start : 0;
  };
  // If the function is on the stack, the frames inside it were entered during the skid. If it is
  // not, it has returned. Code without unwind tables is taken to be one function.
  const auto nearby = std::span(user_frames).first(std::min(user_frames.size(), kMaxSkidFrames));
  const auto own = std::ranges::find(nearby, function_of(precise_address), function_of);
  if (own != nearby.end())
    user_frames.erase(user_frames.begin(), user_frames.begin() + (own - nearby.begin()) + 1);
  user_frames.insert(user_frames.begin(), precise_address);
}

}  // namespace pmuscope

#include "profiling/processes/recorder.h"

#include <algorithm>

#include "base/duration.h"
#include "profiling/processes/mappings.h"

namespace pmuscope {
namespace {

constexpr size_t kMaxPlaces = 1 << 20;
constexpr size_t kMaxOrigins = 1 << 16;
constexpr size_t kMaxAccesses = 1 << 16;
constexpr size_t kMaxThreads = 1 << 16;
// The second half is kept for samples without a stack, which is all that most tables need.
constexpr size_t kMaxStackBytes = 256 << 20;
constexpr size_t kStackEntryBytes = 160;  // besides its frames
constexpr uint64_t kJitMapIntervalNs = 20'000'000;
constexpr int kJitDumpSlotShift = 22;

// Stays the same for as long as the names of the process's JIT code do.
uint64_t jit_epoch(const Process& process, uint64_t time_ns) {
  // A dump is written long after its code has run, so any moment may turn out to matter.
  if (process.jit_dump) return time_ns >> kJitDumpSlotShift;
  const std::vector<MapGrowth>& growth = process.jit_map_growth;
  return std::ranges::upper_bound(growth, time_ns, {}, &MapGrowth::time_ns) - growth.begin();
}

std::string why_unknown(uint32_t pid, const AddressSpace* space) {
  if (pid == 0) {
    return "their processes are outside this pid namespace, so their files cannot be seen; run on "
           "the host, or in a pod with hostPID";
  }
  if (space && space->process->was_denied) {
    return std::string("their processes' mappings may not be read; ") + kPtraceRemedy;
  }
  return "their code was unmapped, or their processes had ended, before their mappings were read";
}

}  // namespace

Recorder::Located Recorder::locate(const View& view, uint64_t address) {
  Region* region = view.space ? view.space->find(address, view.time_ns) : nullptr;
  if (!region) return {};
  const Mapping& mapping = region->mapping;
  if (is_anonymous(mapping)) return {.is_mapped = true};
  const std::shared_ptr<CodeFile>& file = files_.file_of(*view.space->process, *region);
  // Runtimes map compiled code from files too, and list it as they do the rest.
  if (file->file ? !file->is_elf : mapping.path.starts_with("/memfd:")) return {.is_mapped = true};
  return {true, &file, address - mapping.start + (file->is_vdso ? 0 : mapping.file_offset)};
}

CodeFacts Recorder::code_at(const View& view, uint64_t address) {
  const Located code = locate(view, address);
  if (!code.file) return {.is_mapped = code.is_mapped};
  // Without the file nothing tells whether it keeps frame pointers.
  static const FrameRule kNoRule{.cfa_register = StackCopy::kRegisters};
  const std::shared_ptr<CodeFile>& file = *code.file;
  return {.is_mapped = true,
          .is_in_file = true,
          .is_vdso = file->is_vdso,
          .is_signal_return = tables_.is_signal_return(file, code.file_offset),
          .rule = file->file ? tables_.rule_at(file, code.file_offset) : &kNoRule};
}

std::optional<uint32_t> Recorder::place(const CodeOrigin& origin, uint64_t where) {
  auto known = origin_ids_.find(origin);
  if (known == origin_ids_.end()) {
    if (origin_ids_.size() >= kMaxOrigins) return std::nullopt;
    known = origin_ids_.emplace(origin, recording_.origins.size()).first;
    recording_.origins.push_back(origin);
    place_ids_.emplace_back();
  }
  std::unordered_map<uint64_t, uint32_t>& ids = place_ids_[known->second];
  if (const auto found = ids.find(where); found != ids.end()) return found->second;
  if (recording_.places.size() >= kMaxPlaces) return std::nullopt;
  const FrameRule* rule = origin.file ? tables_.rule_at(origin.file, where) : nullptr;
  recording_.places.push_back({known->second, where, rule ? rule->function_start : 0});
  return ids[where] = static_cast<uint32_t>(recording_.places.size() - 1);
}

std::optional<uint32_t> Recorder::user_place(View& view, uint64_t address) {
  const Located code = locate(view, address);
  if (!code.is_mapped) return place({.cause = why_unknown(view.pid, view.space)}, address);
  if (code.file) {
    const auto kind = (*code.file)->is_vdso ? CodeSource::Kind::kVdso : CodeSource::Kind::kFile;
    return place({.kind = kind, .file = *code.file}, code.file_offset);
  }
  view.has_jit_code = true;
  return place({.kind = CodeSource::Kind::kJit, .process = view.space->process}, address);
}

void Recorder::watch_jit_code(Process& process) {
  if (lists_code_ && !process.memory) files_.hold_memory(process);
  const uint64_t now_ns = monotonic_ns();
  Process* each = &process;
  for (int i = 0; each && i < kMaxJitAncestors; ++i, each = each->forked_from.get()) {
    if (now_ns >= each->looked_at_ns + kJitMapIntervalNs) files_.look_at_jit_map(*each);
  }
}

void Recorder::keep_access(const View& view, uint32_t place) {
  if (!view.space || !view.space->process->access || recording_.accesses.size() >= kMaxAccesses)
    return;
  recording_.accesses[{recording_.places[place].origin, view.pid}] = view.space->process->access;
}

UserStack Recorder::user_stack(const Sample& sample, const View& view, RecordedStack& stack) {
  if (sample.user_frames.empty())
    return {.end = sample.lost_stack ? StackEnd::kNotCopied : StackEnd::kWhole};
  const CodeLookup lookup = [&](uint64_t address) { return code_at(view, address); };
  UserStack known = check_frame_pointers(sample.user_frames, lookup, *sample.architecture);
  if (!sample.copy || known.end == StackEnd::kWhole) return known;
  UserStack unwound = unwind(*sample.copy, sample.user_frames, lookup, *sample.architecture);
  if (std::ranges::mismatch(known.addresses, unwound.addresses).in1 == known.addresses.end()) {
    stack.frames_without_copy =
        static_cast<uint16_t>(sample.kernel_frames.size() + known.addresses.size());
  }
  return unwound;
}

void Recorder::add_sample(const Sample& sample) {
  const AddressSpace* space = files_.spaces().find(sample.pid, sample.time_ns);
  View view{space && space->process ? space : nullptr, sample.pid, sample.time_ns};
  RecordedStack stack{.pid = sample.pid, .comm = std::string(sample.comm), .tag = sample.tag};
  const UserStack user = user_stack(sample, view, stack);
  stack.end = user.end;

  stack.frames.reserve(sample.kernel_frames.size() + user.addresses.size());
  bool has_room = true;
  const auto add_frame = [&](std::optional<uint32_t> id) {
    has_room = has_room && id;
    if (has_room) stack.frames.push_back(*id);
  };
  for (const uint64_t address : sample.kernel_frames) {
    add_frame(place({.kind = CodeSource::Kind::kKernel}, address - (stack.frames.empty() ? 0 : 1)));
  }
  for (const uint64_t address : user.addresses) add_frame(user_place(view, address));
  if (view.has_jit_code) watch_jit_code(*view.space->process);
  if (!stack.frames.empty()) keep_access(view, stack.frames[0]);

  const bool loses_stack =
      !has_room || (stack_bytes_ > kMaxStackBytes / 2 && !recording_.stacks.contains(stack));
  if (loses_stack && !stack.frames.empty()) {
    stack = {stack.pid, StackEnd::kNotCopied, 0, stack.comm, {stack.frames[0]}, stack.tag};
  }
  if (stack.frames.empty() || !count(std::move(stack), sample, view)) {
    recording_.losses.samples += sample.count;
    return;
  }
  recording_.losses.stacks += loses_stack ? sample.count : 0;
  count_thread(sample);
}

bool Recorder::count(RecordedStack stack, const Sample& sample, const View& view) {
  auto entry = recording_.stacks.find(stack);
  const bool is_new = entry == recording_.stacks.end();
  const auto epoch = [&](uint64_t time_ns) {
    return view.has_jit_code ? jit_epoch(*view.space->process, time_ns) : 0;
  };
  if (is_new || epoch(entry->second.back().time_ns) != epoch(sample.time_ns)) {
    if (stack_bytes_ > kMaxStackBytes) return false;
    stack_bytes_ += is_new ? kStackEntryBytes + stack.frames.size() * sizeof(uint32_t)
                           : 2 * sizeof(StackCounts);
    if (is_new) entry = recording_.stacks.try_emplace(std::move(stack)).first;
    entry->second.push_back({.time_ns = sample.time_ns});
  }
  StackCounts& counts = entry->second.back();
  counts.count += sample.count;
  counts.weight += sample.weight;
  if (sample.copy)
    counts.uncopied_weight += static_cast<double>(sample.weight) *
                              static_cast<double>(sample.copy->inverse_probability - 1);
  return true;
}

void Recorder::count_thread(const Sample& sample) {
  // Outside our pid namespace, only names tell threads apart.
  std::tuple key(sample.pid, sample.tid, std::string(sample.tid == 0 ? sample.thread : ""));
  if (recording_.threads.size() >= kMaxThreads && !recording_.threads.contains(key))
    key = {0, 0, "[other]"};
  const auto& [pid, tid, name] = key;
  ThreadSamples& thread =
      recording_.threads.try_emplace(key, ThreadSamples{pid, tid, name}).first->second;
  if (tid != 0 && sample.time_ns >= thread.named_at_ns) {
    thread.name = sample.thread;
    thread.named_at_ns = sample.time_ns;
  }
  thread.count += sample.count;
  thread.weight += sample.weight;
}

Recording Recorder::take() {
  origin_ids_ = {};
  place_ids_ = {};
  stack_bytes_ = 0;
  return std::exchange(recording_, {});
}

}  // namespace pmuscope

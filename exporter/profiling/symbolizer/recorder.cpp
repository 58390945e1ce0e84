#include "profiling/symbolizer/recorder.h"

#include <algorithm>

#include "base/duration.h"
#include "profiling/stack/mappings.h"

namespace pmuscope {
namespace {

constexpr size_t kMaxAccesses = 1 << 16;
constexpr size_t kMaxThreads = 1 << 16;
// Once half of this is used, a new stack keeps only its innermost frame, which is all that most of
// `hot`'s tables need.
constexpr size_t kMaxStackBytes = 256 << 20;
constexpr size_t kStackEntryBytes = 176;  // the size of a stack's entry, without its frames
// Refreshing a process's listings costs a call to the broker, so it is done at most this often.
constexpr uint64_t kListingRefreshNs = 20'000'000;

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

Recorder::RawFrame Recorder::user_frame(const View& view, uint64_t address) {
  Region* region = view.space ? view.space->find(address, view.time_ns) : nullptr;
  if (!region) return {FrameKind::kUnknown, address};
  const Mapping& mapping = region->mapping;
  if (is_anonymous(mapping)) return {FrameKind::kJit, address};
  const std::shared_ptr<CodeFile>& file = processes_.files().file_of(*view.space->process, *region);
  // Some runtimes map their compiled code from a file, which is not an ELF file.
  if (file->file ? !file->is_elf : mapping.path.starts_with("/memfd:"))
    return {FrameKind::kJit, address};
  if (file->is_vdso) return {FrameKind::kVdso, address - mapping.start, &file};
  return {FrameKind::kNative, address - mapping.start + mapping.file_offset, &file};
}

CodeInfo Recorder::code_at(const View& view, uint64_t address) {
  const RawFrame frame = user_frame(view, address);
  if (!frame.file) return {.is_mapped = frame.kind != FrameKind::kUnknown};
  // A file that could not be opened may lack frame pointers, so this rule ends the stack there.
  static const FrameRule kNoRule{.cfa_register = StackCopy::kRegisters};
  const std::shared_ptr<CodeFile>& file = *frame.file;
  return {.is_mapped = true,
          .is_in_file = true,
          .is_vdso = file->is_vdso,
          .is_signal_return = tables_.is_signal_return(file, frame.address),
          .rule = file->file ? tables_.rule_at(file, frame.address) : &kNoRule,
          .file = file.get()};
}

std::optional<uint32_t> Recorder::location_of(View& view, const RawFrame& frame) {
  CodeOrigin origin{frame.kind, frame.file ? *frame.file : nullptr};
  if (frame.kind == FrameKind::kUnknown) origin.cause = why_unknown(view.pid, view.space);
  if (frame.kind == FrameKind::kJit) {
    origin.process = view.space->process;
    view.has_jit_code = true;
  }

  Profile& profile = recording_.profile;
  auto known = source_ids_.find(origin);
  if (known == source_ids_.end()) {
    if (profile.sources.size() >= kMaxSources) return std::nullopt;
    known = source_ids_.emplace(origin, profile.sources.size()).first;
    profile.sources.push_back({frame.kind});
    recording_.origins.push_back(origin);
    location_ids_.resize(profile.sources.size());
  }

  std::unordered_map<uint64_t, uint32_t>& ids = location_ids_[known->second];
  if (const auto found = ids.find(frame.address); found != ids.end()) return found->second;
  if (profile.locations.size() >= kMaxLocations) return std::nullopt;
  const FrameRule* rule =
      origin.file && origin.file->file ? tables_.rule_at(origin.file, frame.address) : nullptr;
  Location location{recording_.function_id(known->second, ""), frame.address,
                    rule ? rule->function_start : 0};
  if (options_.namer && origin.file && origin.file->file)
    options_.namer->name(recording_, known->second, location);
  profile.locations.push_back(std::move(location));
  return ids[frame.address] = static_cast<uint32_t>(profile.locations.size() - 1);
}

void Recorder::follow_jit_code(const AddressSpace& space) {
  ProcessFiles& files = processes_.files();
  Process& process = *space.process;
  if (process.has_new_code) {
    space.each_region([&](Region& region) { files.open_ahead(process, region); });
    process.has_new_code = false;
  }
  if (options_.annotates) files.hold_memory(process);
  const uint64_t now_ns = monotonic_ns();
  Process* each = &process;
  for (int i = 0; each && i < kMaxJitAncestors; ++i, each = each->forked_from.get()) {
    if (now_ns >= each->listings.refreshed_at_ns() + kListingRefreshNs)
      files.refresh_listings(*each);
  }
}

void Recorder::keep_access(const View& view, uint32_t location) {
  if (!view.space || !view.space->process->has_user || recording_.readers.size() >= kMaxAccesses)
    return;
  const Profile& profile = recording_.profile;
  const size_t source = profile.functions[profile.locations[location].function].source;
  recording_.readers[{source, view.pid}] = view.space->process;
}

UserStack Recorder::user_stack(const Sample& sample, const View& view, StackSample& stack) {
  if (sample.user_frames.empty())
    return {.end = sample.lost_stack ? StackEnd::kNotCopied : StackEnd::kWhole};
  const CodeLookup lookup = [&](uint64_t address) { return code_at(view, address); };
  UserStack known = check_frame_pointers(sample.user_frames, lookup, *sample.architecture);
  if (!sample.copy || known.end == StackEnd::kWhole) return known;
  UserStack unwound = unwind(*sample.copy, sample.user_frames, lookup, *sample.architecture);
  // If the copy only extends the frame pointers' stack, it can lend its callers to other samples.
  if (std::ranges::mismatch(known.addresses, unwound.addresses).in1 == known.addresses.end()) {
    stack.frames_without_copy =
        static_cast<uint16_t>(sample.kernel_frames.size() + known.addresses.size());
  }
  return unwound;
}

// A caller's address is moved back by one, from the return address into the call, as the unwinder
// does for the user's frames.
void Recorder::add_kernel_frames(std::span<const uint64_t> frames, View& view, OpenStack& open) {
  for (size_t i = 0; i < frames.size(); ++i)
    open.add(location_of(view, {FrameKind::kKernel, frames[i] - (i == 0 ? 0 : 1)}));
}

void Recorder::add_native_frames(const Sample& sample, View& view, OpenStack& open) {
  StackSample& stack = open.stack;
  UserStack user = user_stack(sample, view, stack);
  stack.end = user.end;
  std::vector kernel(sample.kernel_frames.begin(), sample.kernel_frames.end());
  if (sample.precise_address != 0) {
    const size_t depth_as_interrupted = kernel.size() + user.addresses.size();
    remove_skid(sample.precise_address, kernel, user.addresses,
                [&](uint64_t address) { return code_at(view, address); });
    // A stack that has lost or gained frames cannot lend its callers to other samples.
    const size_t depth = kernel.size() + user.addresses.size();
    if (depth != depth_as_interrupted) stack.frames_without_copy = 0;
  }

  stack.frames.reserve(kernel.size() + user.addresses.size());
  if (kernel.empty() && user.addresses.empty()) open.add(location_of(view, {FrameKind::kGuest}));
  add_kernel_frames(kernel, view, open);
  for (const uint64_t address : user.addresses)
    open.add(location_of(view, user_frame(view, address)));
}

void Recorder::add_to_slot(const Sample& sample, SampleSlot slot) {
  const AddressSpace* space = processes_.spaces().find(sample.pid, sample.time_ns);
  View view{space && space->process ? space : nullptr, sample.pid, sample.time_ns};
  OpenStack open{{.pid = sample.pid, .comm = std::string(sample.comm), .slot = slot}};
  const bool reads_scripts =
      view.space && !sample.user_frames.empty() && options_.runtime_frames != RuntimeFrames::kAlone;
  const LoadedRuntime* runtime = reads_scripts ? processes_.runtimes().find(*view.space) : nullptr;
  if (!runtime || !add_runtime_frames(sample, view, open)) add_native_frames(sample, view, open);
  auto& [stack, has_room] = open;
  if (view.has_jit_code) follow_jit_code(*view.space);
  if (runtime && !runtime->problem.empty() && !view.space->process->listings.exists())
    stack.unread_runtime = scripts_.of_problem(recording_, *runtime);
  if (const size_t first = stack.frames_without_copy == 1 && stack.has_matching_frame ? 1 : 0;
      first < stack.frames.size())
    keep_access(view, stack.frames[first]);

  // Count the sample. When memory is short, it loses its callers, and at last is lost itself.
  const bool loses_stack =
      !has_room || (stack_bytes_ > kMaxStackBytes / 2 && !recording_.stacks.contains(stack));
  if (loses_stack && !stack.frames.empty()) {
    stack.frames = std::vector{stack.frames[0]};
    stack.end = StackEnd::kNotCopied;
    stack.frames_without_copy = 0;
    stack.has_matching_frame = false;
  }
  SampleLosses& losses = recording_.profile.losses;
  if (stack.frames.empty() || !count(std::move(stack), sample, view)) {
    losses.samples += sample.count;
    return;
  }
  losses.stacks += loses_stack ? sample.count : 0;
  count_thread(sample);
}

bool Recorder::count(StackSample stack, const Sample& sample, const View& view) {
  auto entry = recording_.stacks.find(stack);
  const bool is_new = entry == recording_.stacks.end();
  const auto generation = [&](uint64_t time_ns) {
    return view.has_jit_code ? view.space->process->listings.generation(time_ns) : 0;
  };
  if (is_new || generation(entry->second.back().time_ns) != generation(sample.time_ns)) {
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
  if (threads_.size() >= kMaxThreads && !threads_.contains(key)) key = {0, 0, "[other]"};
  const auto& [pid, tid, name] = key;
  ThreadSamples& thread = threads_.try_emplace(key, ThreadSamples{pid, tid, name}).first->second;
  if (tid != 0 && sample.time_ns >= thread.named_at_ns) {
    thread.name = sample.thread;
    thread.named_at_ns = sample.time_ns;
  }
  thread.count += sample.count;
  thread.weight += sample.weight;
}

Recording Recorder::take() {
  for (auto& [key, thread] : std::exchange(threads_, {}))
    recording_.profile.threads.push_back(std::move(thread));
  source_ids_ = {};
  location_ids_ = {};
  scripts_ = {};
  stack_bytes_ = 0;
  return std::exchange(recording_, {});
}

}  // namespace pmuscope

// The part of the Recorder that is for processes with a language runtime.
#include "profiling/symbolizer/recorder.h"

namespace pmuscope {
namespace {

// A runtime that lists its code usually does so from its start, so a listing is seldom looked for.
constexpr uint64_t kListingSearchNs = 10'000'000'000;

// Of the frames of a precise event, only the innermost is corrected. That is enough to tell a
// script's functions apart, which take far longer than a skid.
std::vector<NativeFrame> native_frames_of(const UserStack& user, const Sample& sample,
                                          const RuntimeSupport& kind, const CodeLookup& code_at) {
  std::vector<NativeFrame> native;
  native.reserve(user.registers.size());
  for (size_t i = 0; i < user.registers.size(); ++i) {
    const bool is_corrected =
        i == 0 && sample.precise_address != 0 && !is_kernel_address(sample.precise_address);
    const uint64_t address = is_corrected ? sample.precise_address : user.addresses[i];
    const CodeInfo code = code_at(address);
    native.push_back(
        {address, user.registers[i], code.file, kind.generates_code && is_generated_code(code)});
  }
  return native;
}

}  // namespace

// A sample without a copy has no script frames, and gets those of a copied sample at the same
// place.
void Recorder::add_matching_frame(const Sample& sample, View& view, OpenStack& open) {
  std::vector kernel(sample.kernel_frames.begin(), sample.kernel_frames.end());
  std::vector user{sample.user_frames.front()};
  if (sample.precise_address != 0) {
    remove_skid(sample.precise_address, kernel, user, [](uint64_t) { return CodeInfo(); });
  }
  add_kernel_frames(kernel, view, open);
  if (options_.namer) return;
  open.add(location_of(view, user_frame(view, user.front())));
  open.stack.has_matching_frame = true;
  if (sample.copy) open.stack.frames_without_copy = static_cast<uint16_t>(open.stack.frames.size());
}

void Recorder::add_mixed_frames(const MixedStack& mixed, View& view, OpenStack& open) {
  const RuntimeSupport& kind = view.space->process->runtime->kind;
  const Profile& profile = recording_.profile;
  const ScriptFrame* first_inlined = nullptr;
  open.stack.frames.reserve(open.stack.frames.size() + mixed.frames.size());
  for (const auto [script, native] : mixed.frames) {
    if (native) open.add(location_of(view, user_frame(view, native->address)));
    if (!script) continue;
    if (!first_inlined) first_inlined = script;
    if (script->is_inlined) continue;
    const bool has_room =
        profile.locations.size() < kMaxLocations && profile.sources.size() < kMaxSources;
    open.add(scripts_.of_calls(recording_, kind,
                               {std::exchange(first_inlined, nullptr), script + 1},
                               /*with_address=*/!options_.namer, has_room));
  }
}

bool Recorder::add_runtime_frames(const Sample& sample, View& view, OpenStack& open) {
  Process& process = *view.space->process;
  const LoadedRuntime& loaded = *process.runtime;
  if (loaded.kind.yields_to_listing && process.listings.exists()) return false;
  if (!sample.copy) {
    if (!loaded.runtime) return false;
    add_matching_frame(sample, view, open);
    open.stack.end = StackEnd::kNotCopied;
    return true;
  }

  const CodeLookup lookup = [&](uint64_t address) {
    CodeInfo code = code_at(view, address);
    code.is_mapped =
        code.is_mapped || (loaded.runtime && loaded.runtime->has_code_range_at(address));
    return code;
  };
  ProcessRuntimes& runtimes = processes_.runtimes();
  RemoteMemory memory = runtimes.memory_of(process, sample.time_ns);
  RuntimeSample context{sample, *sample.copy, memory, lookup, /*wants_lines=*/!options_.namer};
  Runtime* runtime = runtimes.attach(process, context);
  if (!runtime) return false;
  runtimes.update_walk(process, sample);
  const UserStack user = unwind(*sample.copy, sample.user_frames, lookup, *sample.architecture,
                                runtime->jit_step(context));
  const std::vector<NativeFrame> native = native_frames_of(user, sample, loaded.kind, lookup);
  // A process shows that it may list its code by running some.
  const uint64_t looked_ns = process.listings.refreshed_at_ns();
  if (loaded.kind.yields_to_listing &&
      (looked_ns == 0 || sample.time_ns > looked_ns + kListingSearchNs) &&
      std::ranges::count(native, nullptr, &NativeFrame::file) > 0) {
    follow_jit_code(*view.space);
    if (process.listings.exists()) return false;
  }
  context.is_unwound_whole = user.end == StackEnd::kWhole;
  ScriptStack script;
  try {
    script = runtime->frames(context, native);
  } catch (const Unreadable&) {
    // The sample has had all the reads that it may have, and keeps its native frames.
  }

  add_matching_frame(sample, view, open);
  open.stack.end = user.end;
  if (script.frames.empty()) {
    for (const uint64_t address : user.addresses)
      open.add(location_of(view, user_frame(view, address)));
    return true;
  }
  const MixedStack mixed = interleave(loaded.kind, script.frames, native,
                                      options_.runtime_frames == RuntimeFrames::kFolded);
  add_mixed_frames(mixed, view, open);
  if (!mixed.has_native_root && script.is_whole) open.stack.end = StackEnd::kWhole;
  if (!script.is_whole && context.is_unwound_whole) open.stack.end = StackEnd::kTooDeep;
  return true;
}

}  // namespace pmuscope

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "profiling/processes/process_table.h"
#include "profiling/runtimes/interleave.h"
#include "profiling/symbolizer/file_namer.h"
#include "profiling/symbolizer/script_locations.h"
#include "profiling/unwind/unwind_tables.h"
#include "profiling/unwind/unwinder.h"

namespace pmuscope {

// What becomes of the native frames of a language runtime.
enum class RuntimeFrames {
  kFolded,  // the script's frames take their place
  kShown,   // among the script's frames
  kAlone,   // scripts are not read
};

// The first half of the path from a sample to a symbolized stack, for `hot` and `serve` alike. It
// unwinds each sample as it arrives, and sums equal stacks. The Symbolizer is the second half. The
// recorder's memory is bounded, however long the run is.
class Recorder final : public SampleSink {
 public:
  struct Options {
    // Whether to keep what annotate() needs: each process's memory, for its JIT code, and its
    // rights to source files.
    bool annotates = false;
    RuntimeFrames runtime_frames = RuntimeFrames::kFolded;
    // For `serve`, which has a copy of every stack and keeps no lines. This names each location in
    // a file at its first sample.
    FileNamer* namer = nullptr;
  };

  Recorder(ProcessTable& processes, UnwindTables& tables, const Options& options)
      : processes_(processes), tables_(tables), options_(options) {}

  void add_process(const SampledProcess& process) override { processes_.add_process(process); }
  void add_changes(std::vector<MemoryChange> changes) override {
    processes_.add_changes(std::move(changes));
  }
  void forget_before(uint64_t time_ns) override { processes_.forget_before(time_ns); }
  void add_sample(const Sample& sample) override { add_to_slot(sample, {}); }

  // Samples in different slots are never summed. If this throws Deferred, the sample has not been
  // counted.
  void add_to_slot(const Sample& sample, SampleSlot slot);

  // Returns everything that was added since the last call.
  Recording take();

 private:
  // The sampled programs decide how much there is to record, so each table has a limit.
  static constexpr size_t kMaxLocations = 1 << 20;
  static constexpr size_t kMaxSources = 1 << 16;

  // A process's address space at the time of one sample.
  struct View {
    const AddressSpace* space = nullptr;  // null if the process is not known
    uint32_t pid = 0;
    uint64_t time_ns = 0;
    bool has_jit_code = false;  // some frame of the sample is in JIT code
  };
  // A frame whose kind is known, before it has a place in the profile.
  struct RawFrame {
    FrameKind kind = FrameKind::kUnknown;
    uint64_t address = 0;                             // in a file, the offset
    const std::shared_ptr<CodeFile>* file = nullptr;  // for native code and the vDSO
  };
  // A stack while its frames are added, innermost first.
  struct OpenStack {
    StackSample stack;
    bool has_room = true;

    void add(std::optional<uint32_t> location) {
      has_room = has_room && location;
      if (has_room) stack.frames.push_back(*location);
    }
  };

  RawFrame user_frame(const View& view, uint64_t address);
  CodeInfo code_at(const View& view, uint64_t address);
  UserStack user_stack(const Sample& sample, const View& view, StackSample& stack);
  void add_kernel_frames(std::span<const uint64_t> frames, View& view, OpenStack& open);
  void add_native_frames(const Sample& sample, View& view, OpenStack& open);
  // Returns false, and adds nothing, if the sample is to be treated as that of a native program.
  bool add_runtime_frames(const Sample& sample, View& view, OpenStack& open);
  void add_matching_frame(const Sample& sample, View& view, OpenStack& open);
  void add_mixed_frames(const MixedStack& mixed, View& view, OpenStack& open);
  // Returns nothing if the frame is new and there is no room for it.
  std::optional<uint32_t> location_of(View& view, const RawFrame& frame);
  void follow_jit_code(const AddressSpace& space);
  void keep_access(const View& view, uint32_t location);
  // Returns false if there is no room.
  bool count(StackSample stack, const Sample& sample, const View& view);
  void count_thread(const Sample& sample);

  ProcessTable& processes_;
  UnwindTables& tables_;
  Options options_;
  Recording recording_;
  std::map<CodeOrigin, uint32_t> source_ids_;
  std::vector<std::unordered_map<uint64_t, uint32_t>> location_ids_;  // by source, then by address
  ScriptLocations scripts_;
  std::map<std::tuple<uint32_t, uint32_t, std::string>, ThreadSamples> threads_;
  size_t stack_bytes_ = 0;
};

}  // namespace pmuscope

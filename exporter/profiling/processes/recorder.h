#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "profiling/processes/process_files.h"
#include "profiling/processes/recording.h"
#include "profiling/processes/unwind_tables.h"
#include "profiling/unwind/unwinder.h"

namespace pmuscope {

// Unwinds samples as they come, and sums them. Its memory has limits, whatever the run's length.
class Recorder final : public SampleSink {
 public:
  // With `lists_code`, it keeps what listings need: processes' memory for their JIT code, and their
  // access to source files.
  Recorder(ProcessFiles& files, UnwindTables& tables, bool lists_code)
      : files_(files), tables_(tables), lists_code_(lists_code) {}

  void add_process(const SampledProcess& process) override {
    files_.add_process(process, lists_code_);
  }
  void add_changes(std::vector<MemoryChange> changes) override {
    files_.add_changes(std::move(changes));
  }
  void forget_before(uint64_t time_ns) override { files_.forget_before(time_ns); }
  void add_sample(const Sample& sample) override;

  // All since the last call.
  Recording take();

 private:
  // A process's code at the time of one sample.
  struct View {
    const AddressSpace* space = nullptr;  // null unless its process is known
    uint32_t pid = 0;
    uint64_t time_ns = 0;
    bool has_jit_code = false;
  };
  struct Located {
    bool is_mapped = false;
    const std::shared_ptr<CodeFile>* file = nullptr;  // null for JIT code
    uint64_t file_offset = 0;
  };

  Located locate(const View& view, uint64_t address);
  CodeFacts code_at(const View& view, uint64_t address);
  UserStack user_stack(const Sample& sample, const View& view, RecordedStack& stack);
  std::optional<uint32_t> user_place(View& view, uint64_t address);
  std::optional<uint32_t> place(const CodeOrigin& origin, uint64_t where);
  void watch_jit_code(Process& process);
  void keep_access(const View& view, uint32_t place);
  bool count(RecordedStack stack, const Sample& sample, const View& view);
  void count_thread(const Sample& sample);

  ProcessFiles& files_;
  UnwindTables& tables_;
  bool lists_code_;
  Recording recording_;
  std::map<CodeOrigin, uint32_t> origin_ids_;
  std::vector<std::unordered_map<uint64_t, uint32_t>> place_ids_;  // by origin, and then by where
  size_t stack_bytes_ = 0;
};

}  // namespace pmuscope

#include "profiling/runtimes/cpython/cpython.h"

#include "profiling/runtimes/cpython/python_code.h"
#include "profiling/runtimes/interleave.h"
#include "profiling/runtimes/walk.h"

namespace pmuscope {
namespace {

// From 3.12, each call of the eval loop puts a frame without code on the native stack. Its owner is
// this or above.
constexpr uint64_t kOwnedByEvalLoop = 3;

pmu_walk python_walk(const PythonLayout& layout, uint64_t runtime) {
  std::vector<Load> start;
  if (layout.cframe != 0) start.emplace_back(PMU_DETAIL, PMU_FRAME, layout.cframe);
  const bool is_in_cframe = layout.minor == 11 || layout.minor == 12;
  start.emplace_back(PMU_NEXT, is_in_cframe ? PMU_DETAIL : PMU_FRAME, layout.current_frame);

  // A freed code object's memory soon holds another, and so does that of its strings. So the check
  // word has the strings' content: their hashes, which every name has, and the path's length.
  const int64_t length = layout.header_bytes();
  const int64_t hash = length + 8;
  return with_loads(
      {.address = runtime + layout.interpreters,
       .lists = layout.lists,
       .origin = PMU_AT_THREAD_STATE},
      start,
      {Load(PMU_NEXT, PMU_FRAME, layout.frame.previous),
       Load(PMU_FUNCTION, PMU_FRAME, layout.frame.code),
       Load(PMU_POSITION, PMU_FRAME, layout.frame.instruction, layout.minor == 10 ? 4 : 8),
       Load(PMU_FLAGS, PMU_FRAME, layout.frame.entry_mark, 1),
       Load(PMU_TEMPORARY, PMU_FUNCTION, layout.code.first_line, 4).checked(),
       Load(PMU_TEMPORARY, PMU_FUNCTION, layout.code.qualified_name).checked(),
       Load(PMU_TEMPORARY, PMU_FUNCTION, layout.code.name).leads_to_check(),
       Load(PMU_OTHER_TEMPORARY, PMU_FUNCTION, layout.code.file).checked(),
       Load(PMU_TEMPORARY, PMU_TEMPORARY, hash).checked(),
       Load(PMU_TEMPORARY, PMU_OTHER_TEMPORARY, length).checked(),
       Load(PMU_TEMPORARY, PMU_OTHER_TEMPORARY, hash).checked()});
}

class CPython final : public Runtime {
 public:
  CPython(const PythonLayout& layout, uint64_t runtime)
      : layout_(layout), walk_(python_walk(layout, runtime)) {}

  const pmu_walk& walk() const override { return walk_; }

  // Each call of the eval loop leaves a record in its native frame, and runs the script's frames up
  // to the next entry mark. So the eval loop need not be recognized, and may have no symbol.
  ScriptStack frames(const RuntimeSample& sample, std::span<const NativeFrame> native) override {
    const WalkedFrames& walked = sample.sample.walked;
    ScriptStack stack{.is_whole = walked.is_whole};
    stack.frames.reserve(sample.sample.walked.frames.size());
    NativeCursor cursor(native);
    uint64_t cframe = walked.detail;
    size_t placed = 0;
    const auto place_at = [&](size_t index) {
      for (; placed < stack.frames.size(); ++placed) stack.frames[placed].native = index;
    };
    for (const pmu_script_frame& frame : walked.frames) {
      if (layout_.minor >= 12 && frame.values[PMU_FLAGS] >= kOwnedByEvalLoop) {
        place_at(cursor.move_to_holder_of(frame.values[PMU_FRAME]));
        continue;
      }
      add_frame(sample, frame, stack);
      if (layout_.minor == 10 || (layout_.minor == 11 && frame.values[PMU_FLAGS] != 0)) {
        place_at(cursor.move_to_holder_of(cframe));
        cframe = sample.copy.word_at(cframe + layout_.previous_cframe).value_or(UINT64_MAX);
      }
    }
    place_at(cursor.move_to_runtime());
    return stack;
  }

 private:
  void add_frame(const RuntimeSample& sample, const pmu_script_frame& frame, ScriptStack& stack) {
    const SharedFunction function =
        functions_.find(key_by_address(frame), walk_, frame, sample.memory, [&] {
          return read_python_code(layout_, frame.values[PMU_FUNCTION] & ~7ULL, sample.memory,
                                  sample.wants_lines);
        });
    // From 3.13, the interpreter has a frame of its own for the return from a constructor.
    if (function && function->file == "__init__") return;
    const uint64_t position = frame.values[PMU_POSITION];
    const uint64_t index =
        layout_.minor == 10 || !function ? position : (position - function->code) / 2;
    stack.frames.push_back({function, function ? function->lines.at(index) : 0});
  }

  PythonLayout layout_;
  pmu_walk walk_;
  WalkedFunctions functions_;
};

std::unique_ptr<Runtime> attach_cpython(const LoadedFile& file, const RuntimeSample& sample) {
  return std::make_unique<CPython>(read_python_layout(file, sample.memory),
                                   file.symbol("_PyRuntime"));
}

}  // namespace

const RuntimeSupport kCPython{
    .language = "Python",
    .supported = "CPython 3.10 to 3.14",
    .file_names = R"((platform-)?python[0-9.]*[dtm]*|libpython[0-9.]+[dtm]*\.so[0-9.]*|uwsgi)",
    .symbols = "Py_Initialize|Py_Version|_PyRuntime|PyIter_Send|PyModule_Create2TraceRefs",
    .key_symbol = "Py_Initialize",
    .generates_code = false,
    .yields_to_listing = true,
    .serves_forks = true,
    .attach = attach_cpython};

}  // namespace pmuscope

#include "profiling/runtimes/php/php.h"

#include <fmt/core.h>

#include <array>

#include "base/pattern.h"
#include "profiling/runtimes/interleave.h"
#include "profiling/runtimes/walk.h"
#include "profiling/symbols/symbol_lookup.h"

namespace pmuscope {
namespace {

// The offsets that differ between releases, from their headers. PHP promises extensions that they
// hold for as long as the number of its API does.
struct PhpLayout {
  uint32_t api;
  int64_t current_frame;  // in executor_globals
  int64_t file;           // in a zend_op_array; its first and last line follow
  int64_t handler;        // in a zend_internal_function
};
constexpr std::array<PhpLayout, 4> kPhpLayouts = {{{20210902, 488, 144, 56},
                                                   {20220829, 488, 152, 72},
                                                   {20240924, 488, 168, 88},
                                                   {20250925, 512, 168, 88}}};

namespace zend {
enum Frame { kInstruction = 0, kFunction = 24, kPrevious = 48 };
enum Function { kName = 8, kScope = 16 };
enum String { kHash = 8, kLength = 16, kText = 24 };
constexpr int kLineOfInstruction = 24;
constexpr int kNameOfClass = 8;
constexpr uint16_t kIsInternal = 1;  // in a function's first byte
}  // namespace zend

// Without opcache, each request compiles its scripts anew and then frees them. So the check word
// has no address in it, and one successful read serves all later requests.
pmu_walk php_walk(const PhpLayout& layout, uint64_t globals) {
  const auto in_script = [](const Load& load) {
    return load.when(PMU_FLAGS, zend::kIsInternal, 0);
  };
  return with_loads(
      {.address = globals, .origin = PMU_AT_ADDRESS},
      {Load(PMU_NEXT, PMU_FRAME, layout.current_frame)},
      {Load(PMU_NEXT, PMU_FRAME, zend::kPrevious), Load(PMU_FUNCTION, PMU_FRAME, zend::kFunction),
       Load(PMU_POSITION, PMU_FRAME, zend::kInstruction),
       Load(PMU_FLAGS, PMU_FUNCTION, 0, 1).checked(),
       Load(PMU_TEMPORARY, PMU_FUNCTION, zend::kName).leads_to_check(),
       Load(PMU_DETAIL, PMU_FUNCTION, zend::kScope).leads_to_check(),
       in_script(Load(PMU_OTHER_TEMPORARY, PMU_FUNCTION, layout.file + 8)).checked(),
       in_script(Load(PMU_OTHER_TEMPORARY, PMU_FUNCTION, layout.file)).leads_to_check(),
       in_script(Load(PMU_OTHER_TEMPORARY, PMU_OTHER_TEMPORARY, zend::kHash)).checked(),
       Load(PMU_DETAIL, PMU_DETAIL, zend::kNameOfClass).leads_to_check(),
       Load(PMU_DETAIL, PMU_DETAIL, zend::kHash).checked(),
       Load(PMU_DETAIL, PMU_TEMPORARY, zend::kHash).checked(),
       // A name may have no hash yet, as in eval() under opcache. Its address then stands in.
       Load(PMU_TEMPORARY, PMU_FUNCTION, zend::kName).when(PMU_DETAIL, UINT16_MAX, 0).checked(),
       Load(PMU_TEMPORARY, PMU_TEMPORARY, zend::kText).when(PMU_DETAIL, UINT16_MAX, 0).checked(),
       in_script(Load(PMU_POSITION, PMU_POSITION, zend::kLineOfInstruction, 4))});
}

// A freed string keeps its hash while its text is overwritten, so the two are compared.
std::string read_zend_string(uint64_t string, RemoteMemory& memory) {
  const uint64_t length = memory.word(string + zend::kLength);
  const std::string text = memory.bytes(string + zend::kText, std::min(length, kMaxSymbolBytes));
  uint64_t hash = 5381;
  for (const char byte : text) hash = hash * 33 + static_cast<uint64_t>(int64_t{byte});
  const uint64_t stated = memory.word(string + zend::kHash);
  require_sense(stated == 0 || text.size() < length || stated == (hash | 1ULL << 63));
  // The name of an anonymous class goes on after a zero byte, with a counter.
  return text.substr(0, text.find('\0'));
}

ScriptFunction read_php_function(const PhpLayout& layout, const pmu_script_frame& frame,
                                 RemoteMemory& memory) {
  const uint64_t address = frame.values[PMU_FUNCTION];
  ScriptFunction function;
  if (const uint64_t name = memory.word(address + zend::kName))
    function.name = read_zend_string(name, memory);
  const uint64_t scope = memory.word(address + zend::kScope);
  // From 8.4, a closure's name has its place in it.
  if (scope != 0 && !function.name.empty() && !has_any_part(function.name, {"{closure"})) {
    function.name =
        read_zend_string(memory.word(scope + zend::kNameOfClass), memory) + "::" + function.name;
  }
  if ((frame.values[PMU_FLAGS] & zend::kIsInternal) != 0) {
    function.ownership = Ownership::kStandardLibrary;
    function.code = memory.word(address + layout.handler);
    return function;
  }

  function.file = read_zend_string(memory.word(address + layout.file), memory);
  if (has_any_part(function.file, {"/vendor/", "/usr/share/php/"}) ||
      (function.name.empty() && is_installed_command(function.file))) {
    function.ownership = Ownership::kPackage;
  }
  const auto [first, last] = memory.at<std::array<uint32_t, 2>>(address + layout.file + 8);
  if (function.name.empty()) function.name = name_by_place("{main}", function.file);
  if (has_any_part(function.name, {"{closure"}))
    function.name = name_by_place("{closure}", function.file, first);
  // The table only says which lines are the function's.
  function.lines.add(first, 1);
  function.lines.add(uint64_t{std::max(first, last)} + 1, 0);
  return function;
}

class Php final : public Runtime {
 public:
  Php(const PhpLayout& layout, uint64_t globals)
      : layout_(layout), walk_(php_walk(layout, globals)) {}

  const pmu_walk& walk() const override { return walk_; }

  ScriptStack frames(const RuntimeSample& sample, std::span<const NativeFrame> native) override {
    ScriptStack stack{.is_whole = sample.sample.walked.is_whole};
    stack.frames.reserve(sample.sample.walked.frames.size());
    NativeCursor cursor(native);
    // The list belongs to the one thread that runs the interpreter.
    if (std::ranges::none_of(native, &NativeFrame::is_runtimes) && native.size() > 2) return stack;
    for (const pmu_script_frame& frame : sample.sample.walked.frames) {
      if (frame.values[PMU_FUNCTION] == 0) continue;
      const SharedFunction function =
          functions_.find(frame.check, walk_, frame, sample.memory,
                          [&] { return read_php_function(layout_, frame, sample.memory); });
      if (function && function->name.empty()) continue;
      if (function && function->code != 0 && cursor.sees_extension())
        cursor.pass_call_of(sample.code_at(function->code).file);
      // A new frame still holds the instruction of an earlier one.
      const auto line = static_cast<uint32_t>(frame.values[PMU_POSITION]);
      const bool has_line = sample.wants_lines && function && function->lines.at(line) != 0;
      stack.frames.push_back({function, has_line ? line : 0, cursor.move_to_runtime()});
    }
    return stack;
  }

 private:
  PhpLayout layout_;
  pmu_walk walk_;
  WalkedFunctions functions_;
};

// The first module in the registry is PHP's core, which states the release.
std::unique_ptr<Runtime> attach_php(const LoadedFile& file, const RuntimeSample& sample) {
  RemoteMemory& memory = sample.memory;
  const uint64_t registry = file.symbol("module_registry");
  require_sense(memory.at<uint32_t>(registry + 24) > 0);
  const uint64_t core = memory.word(memory.word(registry + 16));
  const auto api = memory.at<uint32_t>(core + 4);
  const uint64_t globals = file.symbol("executor_globals");
  const auto* layout = std::ranges::find(kPhpLayouts, api, &PhpLayout::api);
  if (globals != 0 && layout != kPhpLayouts.end()) return std::make_unique<Php>(*layout, globals);
  const std::string version = memory.c_string(memory.word(core + 88), 16);
  const auto number = Pattern(R"([0-9]+\.[0-9]+)").captures_in(version);
  throw Unsupported{fmt::format("{}PHP {}", globals == 0 ? "thread-safe " : "",
                                number.empty() ? "of an unknown release" : number[0])};
}

}  // namespace

const RuntimeSupport kPhp{
    .language = "PHP",
    .supported = "PHP 8.1, 8.2, 8.4 and 8.5, without thread safety",
    .file_names = R"((ls)?php(-fpm|-cgi)?[0-9.]*|libphp[0-9.]*\.so|opcache\.so)",
    .symbols = "module_registry|executor_globals",
    .key_symbol = "module_registry",
    .serves_forks = true,
    .attach = attach_php};

}  // namespace pmuscope

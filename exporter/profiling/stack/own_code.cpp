#include "profiling/stack/own_code.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "profiling/stack/library_names.h"

namespace pmuscope {
namespace {

bool is_found(const std::optional<Pattern>& pattern, const std::string& text) {
  return pattern && !text.empty() && pattern->found_in(text);
}

// For each source, whether the default rules see no own code in it.
std::vector<bool> foreign_sources(const Profile& profile) {
  std::vector<bool> is_foreign;
  is_foreign.reserve(profile.sources.size());
  for (const CodeSource& source : profile.sources) {
    const bool may_be_own = source.kind == FrameKind::kJit || source.kind == FrameKind::kGuest ||
                            source.kind == FrameKind::kScript;
    is_foreign.push_back(source.kind == FrameKind::kNative ? is_system_library(source)
                                                           : !may_be_own);
  }
  for (const Function& function : profile.functions) {
    if (is_node(profile.sources.at(function.source).name, function.name))
      is_foreign[function.source] = true;
  }
  return is_foreign;
}

Ownership default_rank(const CodeSource& source) {
  if (source.kind == FrameKind::kScript) return source.ownership;
  return is_installed_library(source) ? Ownership::kPackage : Ownership::kOwn;
}

}  // namespace

std::vector<Frame> frames_at(const Location& location) {
  if (location.lines.empty()) return {{&location, location.function}};
  std::vector<Frame> frames;
  frames.reserve(location.lines.size());
  for (const SourceLine& line : location.lines) frames.push_back({&location, line.function, &line});
  return frames;
}

std::string frame_name(const Profile& profile, const Frame& frame) {
  const Function& function = profile.functions.at(frame.function);
  if (!function.name.empty()) return function.name;
  const CodeSource& source = profile.sources.at(function.source);
  if (source.kind == FrameKind::kUnknown) return "[unknown]";
  const uint64_t start = frame.location->function_start;
  return "[unknown] in " + source.name + (start == 0 ? "" : fmt::format(" at {:#x}", start));
}

OwnCode::OwnCode(const Profile& profile, OwnRules rules)
    : profile_(profile), rules_(std::move(rules)), functions_(profile.functions.size()) {
  is_library_.reserve(profile.sources.size());
  for (const CodeSource& source : profile.sources) {
    is_library_.push_back(is_loaded_library(source.name));
    has_scripts_ = has_scripts_ || source.kind == FrameKind::kScript;
  }
  const auto is_judged = [](const Function& function) { return function.ownership.has_value(); };
  if (std::ranges::all_of(profile.functions, is_judged)) return;

  if (!rules_.own) apply_default_rules();
  for (const CodeSource& source : profile.sources)
    ranks_.push_back(rules_.own ? Ownership::kOwn : default_rank(source));
  const auto match = [&](const std::string& text) {
    return Verdict{is_found(rules_.own, text), is_found(rules_.not_own, text)};
  };
  files_.reserve(profile.files.size());
  for (const std::string& file : profile.files) {
    files_.push_back(match(file));
    files_.back().is_excluded |= !rules_.own && is_system_source_file(file);
  }
  if (!rules_.own && !rules_.not_own) return;
  std::vector<Verdict> sources;
  sources.reserve(profile.sources.size());
  for (const CodeSource& source : profile.sources) sources.push_back(match(source.path));
  for (size_t i = 0; i < functions_.size(); ++i) {
    functions_[i] |= sources.at(profile.functions[i].source);
    functions_[i] |= match(profile.functions[i].name);
  }
}

void OwnCode::apply_default_rules() {
  const std::vector<bool> is_foreign = foreign_sources(profile_);
  in_c_library_.resize(functions_.size());
  std::vector<bool> is_in_doubt(functions_.size());
  for (size_t i = 0; i < functions_.size(); ++i) {
    const auto& name = profile_.functions[i].name;
    const CodeSource& source = profile_.source_of(static_cast<uint32_t>(i));
    if (is_foreign[profile_.functions[i].source]) continue;
    functions_[i].is_chosen =
        source.kind == FrameKind::kScript ||
        (source.kind == FrameKind::kJit ? !is_jit_runtime(name) : !is_runtime_function(name));
    if (!source.is_static || !functions_[i].is_chosen) continue;
    const InCLibrary answer = is_in_c_library(name);
    in_c_library_[i] = answer != InCLibrary::kNo;
    is_in_doubt[i] = answer == InCLibrary::kPerhaps;
  }
  if (std::ranges::count(is_in_doubt, true) == 0) return;

  // Own code cannot call an inner function of the C library, so what it calls is its own.
  for (const StackSample& sample : profile_.samples) {
    bool has_own_caller = false;
    for (auto frame = sample.frames.rbegin(); frame != sample.frames.rend(); ++frame) {
      const uint32_t function = profile_.locations.at(*frame).function;
      if (has_own_caller && is_in_doubt.at(function)) in_c_library_[function] = false;
      has_own_caller = functions_.at(function).is_chosen && !in_c_library_[function];
    }
  }
}

Ownership OwnCode::ownership_of(const Frame& frame) const {
  const Function& function = profile_.functions.at(frame.function);
  if (function.ownership) return *function.ownership;
  // What is inlined in the C library belongs to it too.
  if (!rules_.own && in_c_library_.at(frame.location->function)) return Ownership::kNone;
  Verdict verdict = functions_.at(frame.function);
  if (frame.line) verdict |= files_.at(frame.line->file);
  // Code without a name is called after its address, so the patterns must see each frame.
  if (function.name.empty() && (rules_.own || rules_.not_own)) {
    const std::string name = frame_name(profile_, frame);
    verdict |= {is_found(rules_.own, name), is_found(rules_.not_own, name)};
  }
  return verdict.is_chosen && !verdict.is_excluded ? ranks_.at(function.source) : Ownership::kNone;
}

std::optional<Frame> OwnCode::innermost_at(const Location& location) const {
  if (const Frame frame{&location, location.function}; location.lines.empty())
    return is_own(frame) ? std::optional(frame) : std::nullopt;
  for (const SourceLine& line : location.lines) {
    if (const Frame frame{&location, line.function, &line}; is_own(frame)) return frame;
  }
  return std::nullopt;
}

// A program that runs a script works on its behalf, and so do the libraries that are installed with
// it. Only a native extension of the application's own takes the blame from the script.
std::optional<Frame> OwnCode::innermost_in_script(const StackSample& sample) const {
  std::optional<Frame> best;
  Ownership best_rank = Ownership::kNone;
  const auto offer = [&](const Frame& frame) {
    const size_t source = profile_.functions.at(frame.function).source;
    const Ownership rank = ownership_of(frame);
    const bool competes = profile_.sources[source].kind == FrameKind::kScript ||
                          (is_library_[source] && rank == Ownership::kOwn);
    if (!competes || rank <= best_rank) return;
    best = frame;
    best_rank = rank;
  };
  for (size_t i = 0; i < sample.frames.size() && best_rank != Ownership::kOwn; ++i) {
    const Location& location = profile_.locations.at(sample.frames[i]);
    if (location.lines.empty()) offer({&location, location.function});
    for (const SourceLine& line : location.lines) offer({&location, line.function, &line});
  }
  return best;
}

std::optional<Frame> OwnCode::innermost(const StackSample& sample) const {
  const auto is_script = [&](uint32_t location) {
    return profile_.source_of(profile_.locations.at(location).function).kind == FrameKind::kScript;
  };
  if (has_scripts_ && !rules_.own && std::ranges::any_of(sample.frames, is_script))
    return innermost_in_script(sample);
  std::optional<Frame> first;
  std::optional<Frame> first_in_library;
  for (const uint32_t location : sample.frames) {
    const std::optional<Frame> frame = innermost_at(profile_.locations.at(location));
    if (!frame) continue;
    if (rules_.own) return frame;
    const size_t source = profile_.functions[frame->function].source;
    // A program that runs JIT code is a language runtime, and works on behalf of that code. So JIT
    // code takes the blame for the runtime's functions, but not for a native extension's.
    if (profile_.sources.at(source).kind == FrameKind::kJit)
      return first_in_library ? first_in_library : frame;
    if (!first) first = frame;
    if (!first_in_library && is_library_[source]) first_in_library = frame;
  }
  return first;
}

}  // namespace pmuscope

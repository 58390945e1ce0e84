#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/table.h"
#include "base/text.h"
#include "profiling/formats/hotspots.h"

namespace pmuscope {
namespace {

// A problem that affects a smaller share of the events is not worth a note.
constexpr double kLeastNotedShare = 0.01;
// With fewer samples, a share can be wrong by ten points.
constexpr uint64_t kFewSamples = 100;
constexpr size_t kMaxRuntimeNotes = 16;

// The problems that have the same cause.
struct ProblemKind {
  double share = 0;
  std::map<std::string, double> subjects;

  // Names the subject with the largest share, and counts the others.
  std::string describe(const std::string& cause, const char* ending) const {
    const std::string& largest =
        std::ranges::max_element(subjects, {}, [](const auto& each) { return each.second; })->first;
    if (largest.empty()) return cause + ending;
    const std::string others = with_commas(static_cast<double>(subjects.size() - 1));
    return largest + " " + cause + ending +
           (subjects.size() > 1 ? " The same holds for " + others + " more." : "");
  }
};

class ProblemKinds {
 public:
  void add(const Problem& problem, double share) {
    kinds_[problem.cause].share += share;
    kinds_[problem.cause].subjects[problem.subject] += share;
  }

  // Writes a note for each cause that is not in `noted` yet, and adds that cause to `noted`.
  void write(const char* lack, std::set<std::string>& noted,
             std::vector<std::string>& notes) const {
    std::multimap<double, std::string, std::greater<>> sentences;
    for (const auto& [cause, kind] : kinds_) {
      if (kind.share < kLeastNotedShare || !noted.insert(cause).second) continue;
      sentences.emplace(
          kind.share,
          lack ? fmt::format("{:.2f}% of the samples {}: {}", 100 * kind.share, lack,
                             kind.describe(cause, "."))
               : kind.describe(cause, ", so some callers, lines or names may be missing."));
    }
    for (const auto& [share, sentence] : sentences) notes.push_back(sentence);
  }

 private:
  std::map<std::string, ProblemKind> kinds_;
};

std::vector<std::string> notes_on_losses(const SampleLosses& losses, uint64_t samples) {
  std::vector<std::string> notes;
  const auto note = [&](uint64_t count, const std::string& text) {
    if (count > 0) notes.push_back(with_commas(static_cast<double>(count)) + text);
  };
  note(losses.samples, " samples were lost; lower --frequency or sample for less time.");
  note(losses.stacks, " samples lost their call stack; lower --frequency or sample for less time.");
  note(losses.memory_changes,
       " forks, execs and mappings were missed, so some code may be unnamed or misnamed.");
  note(losses.throttles,
       fmt::format(" times the kernel throttled sampling, for {:.2f} CPU-seconds in all, so the "
                   "shares may be skewed; sample less often, or raise "
                   "kernel.perf_event_max_sample_rate.",
                   losses.throttled_seconds));
  if (samples == 0) {
    notes.emplace_back("No samples: the target did not run, or the event did not happen in it.");
  } else if (samples < kFewSamples) {
    notes.emplace_back("With so few samples the shares are rough; sample for longer.");
  }
  return notes;
}

Problem why_cut_short(StackEnd end, const CodeSource& last) {
  if (!last.unwind_damage.empty()) return {last.path, last.unwind_damage};
  if (end == StackEnd::kTooDeep) {
    return {"",
            "they go on past the 32 KiB of a stack that are copied, past 512 frames or an "
            "interpreter's 256, or on another stack"};
  }
  if (end == StackEnd::kNotCopied)
    return {"", "no stack was copied in their functions; sample for longer, or less often"};
  if (last.kind == FrameKind::kJit) {
    return {"", "they end in JIT code without frame pointers"};
  }
  if (last.kind == FrameKind::kScript)
    return {"",
            "they end in a frame that was being built or removed, or whose code has been freed"};
  return {last.path.empty() ? last.name : last.path,
          "has code from which neither unwind tables nor frame pointers lead on"};
}

}  // namespace

std::vector<std::string> notes_on_runtimes(const Profile& profile) {
  std::set<std::string> notes;
  for (const Function& function : profile.functions) {
    const CodeSource& source = profile.sources.at(function.source);
    if (source.kind != FrameKind::kUnreadRuntime || notes.size() == kMaxRuntimeNotes) continue;
    notes.insert(fmt::format("Some stacks have only native frames, because {}; {}.",
                             trimmed(function.name, "[]"), source.name));
  }
  return {notes.begin(), notes.end()};
}

std::vector<std::string> notes_on(const Profile& profile, const OwnCode& own) {
  const SampleSum total = profile.total();
  ProblemKinds unnamed;
  ProblemKinds unnamed_callers;
  ProblemKinds cuts;
  for (const StackSample& sample : profile.samples) {
    const double share = total.share_of(sample);
    const auto add_if_unnamed = [&](ProblemKinds& kinds, uint32_t id) {
      if (profile.functions.at(id).name.empty()) kinds.add(profile.source_of(id).problem, share);
    };
    add_if_unnamed(unnamed, profile.locations.at(sample.frames.at(0)).function);
    if (const std::optional<Frame> caller = own.innermost(sample))
      add_if_unnamed(unnamed_callers, caller->function);
    const auto source_of = [&](uint32_t location) -> const CodeSource& {
      return profile.source_of(profile.locations[location].function);
    };
    const bool is_marked = source_of(sample.frames.back()).kind == FrameKind::kUnreadRuntime;
    const CodeSource& last = source_of(*(sample.frames.end() - (is_marked ? 2 : 1)));
    // Where a file could not be read, the cause is the same as for its missing symbols.
    const bool was_unreadable =
        !last.was_read && last.kind != FrameKind::kJit && last.kind != FrameKind::kKernel;
    if (sample.end != StackEnd::kWhole)
      cuts.add(was_unreadable ? last.problem : why_cut_short(sample.end, last), share);
  }
  ProblemKinds damage;
  for (const Problem& problem : profile.damage) damage.add(problem, 1);

  std::vector<std::string> notes = notes_on_losses(profile.losses, total.count);
  for (std::string& note : notes_on_runtimes(profile)) notes.push_back(std::move(note));
  std::set<std::string> noted;
  unnamed.write("have no name", noted, notes);
  unnamed_callers.write("have a caller with no name", noted, notes);
  cuts.write("have a stack that is cut short", noted, notes);
  damage.write(nullptr, noted, notes);
  return notes;
}

}  // namespace pmuscope

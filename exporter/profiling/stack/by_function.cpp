#include "profiling/stack/by_function.h"

#include <unordered_map>

#include "base/text.h"

namespace pmuscope {
namespace {

// Inlining can multiply a stack's depth, and a call tree is walked by recursion.
constexpr size_t kMaxMergedFrames = 2048;

}  // namespace

FunctionKey function_at(const Profile& profile, uint32_t location) {
  const Function& function = profile.functions.at(profile.locations.at(location).function);
  const CodeSource& source = profile.sources.at(function.source);
  return {function.name, source.name, source.kind, function.ownership.value_or(Ownership::kNone)};
}

FunctionAdder::FunctionAdder(Profile& profile) : profile_(profile) {
  for (const CodeSource& source : profile.sources)
    source_ids_.try_emplace({source.name, source.kind}, source_ids_.size());
}

uint32_t FunctionAdder::add(FunctionKey function) {
  const auto [source, is_new] =
      source_ids_.try_emplace({function.source, function.kind}, profile_.sources.size());
  if (is_new) profile_.sources.push_back({function.kind, std::move(function.source)});
  const auto id = static_cast<uint32_t>(profile_.functions.size());
  profile_.functions.push_back({std::move(function.name), source->second, function.ownership});
  profile_.locations.push_back({.function = id});
  return id;
}

Profile merge_by_function(const Profile& profile, const OwnCode& own) {
  Profile merged;
  FunctionAdder functions(merged);
  std::map<FunctionKey, uint32_t> ids;
  const auto id_of = [&](const Frame& frame) {
    const CodeSource& source = profile.source_of(frame.function);
    const auto [entry, is_new] =
        ids.try_emplace({printable(frame_name(profile, frame)), printable(source.name), source.kind,
                         own.ownership_of(frame)});
    if (is_new) entry->second = functions.add(entry->first);
    return entry->second;
  };

  // Translate each location once, and sum the stacks that become equal.
  std::vector<std::vector<uint32_t>> ids_at(profile.locations.size());
  std::unordered_map<StackSample, SampleSum, StackSample::Hash> sums;
  for (const StackSample& sample : profile.samples) {
    StackSample stack{.comm = printable(sample.comm), .end = sample.end, .slot = sample.slot};
    stack.frames.reserve(sample.frames.size());
    for (const uint32_t location : sample.frames) {
      std::vector<uint32_t>& known = ids_at.at(location);
      if (known.empty()) {
        for (const Frame& frame : frames_at(profile.locations[location]))
          known.push_back(id_of(frame));
      }
      stack.frames.insert(stack.frames.end(), known.begin(), known.end());
    }
    if (stack.frames.size() > kMaxMergedFrames) {
      stack.frames.resize(kMaxMergedFrames);
      stack.end = StackEnd::kTooDeep;
    }
    sums[std::move(stack)].add(sample);
  }

  merged.samples.reserve(sums.size());
  while (!sums.empty()) {
    const auto entry = sums.extract(sums.begin());
    StackSample& stack = merged.samples.emplace_back(std::move(entry.key()));
    stack.count = entry.mapped().count;
    stack.weight = entry.mapped().weight;
  }
  return merged;
}

}  // namespace pmuscope

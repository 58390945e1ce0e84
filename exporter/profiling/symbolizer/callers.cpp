#include "profiling/symbolizer/callers.h"

#include <algorithm>
#include <array>
#include <map>
#include <random>
#include <tuple>
#include <utility>

namespace pmuscope {
namespace {

// A copy that was taken with probability 1 stands for no other sample. It still gets this tiny
// share, so that it can lend its callers when no other copy can.
constexpr double kMinDonorShare = 1e-6;

// The samples that end at one place, and the copied samples that have callers beyond that place.
struct CallerPool {
  std::vector<const CopiedSample*> donors;
  std::vector<size_t> recipients;
};

// Systematic sampling: the donors and the recipients are laid out along two lines of equal length,
// and each recipient takes the callers of the donor beside it. Only a recipient that lies across
// the boundary between two donors is split.
void lend_callers(Profile& profile, CallerPool& pool, std::minstd_rand& random) {
  std::ranges::shuffle(pool.donors, random);
  const auto size_of = [&](const CopiedSample* donor) {
    return donor->uncopied_weight +
           kMinDonorShare * static_cast<double>(profile.samples[donor->sample].weight + 1);
  };
  double given = 0;
  double taken = 0;
  for (const CopiedSample* donor : pool.donors) given += size_of(donor);
  for (const size_t recipient : pool.recipients)
    taken += static_cast<double>(profile.samples[recipient].count);

  // `reach` is how many more samples the current donor is to get. It starts at a random offset.
  size_t next = 0;
  double reach = std::uniform_real_distribution()(random) + size_of(pool.donors[0]) / given * taken;
  for (const size_t recipient : pool.recipients) {
    while (true) {
      while (reach < 1 && next + 1 < pool.donors.size())
        reach += size_of(pool.donors[++next]) / given * taken;
      StackSample& rest = profile.samples[recipient];
      const bool takes_all =
          next + 1 == pool.donors.size() || reach >= static_cast<double>(rest.count);
      StackSample part = rest;
      if (!takes_all) {
        part.count = static_cast<uint64_t>(reach);
        part.weight = rest.weight / rest.count * part.count;
      }
      const StackSample& model = profile.samples[pool.donors[next]->sample];
      const auto known = static_cast<ptrdiff_t>(model.frames_without_copy);
      part.frames.insert(part.frames.end(), model.frames.begin() + known, model.frames.end());
      part.end = model.end;
      if (part.has_matching_frame)
        part.frames_without_copy = static_cast<uint16_t>(rest.frames.size());
      reach -= static_cast<double>(part.count);
      if (takes_all) {
        rest = std::move(part);
        break;
      }
      rest.count -= part.count;
      rest.weight -= part.weight;
      profile.samples.push_back(std::move(part));
    }
  }
}

}  // namespace

void infer_callers(Profile& profile, const std::vector<CopiedSample>& copied) {
  // A pool's key is the process name, and then either a location or a function with its start.
  // Processes of one interpreter may run different scripts, so for those the pid is part of it too.
  using Key = std::tuple<std::string, uint32_t, bool, uint32_t, uint64_t>;
  const auto keys_of = [&](const StackSample& sample, uint32_t frame) {
    const Location& location = profile.locations[frame];
    const uint32_t pid = sample.has_matching_frame ? sample.pid : 0;
    return std::array{Key(sample.comm, pid, false, frame, 0),
                      Key(sample.comm, pid, true, location.function, location.function_start)};
  };
  // Make a pool wherever a sample lacks its callers, and add the donors that pass through it.
  std::map<Key, CallerPool> pools;
  for (const StackSample& sample : profile.samples) {
    if (sample.end != StackEnd::kNotCopied) continue;
    for (const Key& key : keys_of(sample, sample.frames.back())) pools[key];
  }
  const auto shared_frame = [&](const CopiedSample& donor) {
    const StackSample& sample = profile.samples[donor.sample];
    return sample.frames.at(sample.frames_without_copy - 1);
  };
  // A sample without a copy does not tell which of a runtime's compiled functions it is in. If its
  // address has no donor, it is most like the donors whose addresses were copied only once.
  const auto is_compiled_script = [&](const StackSample& sample, uint32_t frame) {
    return sample.has_matching_frame &&
           profile.source_of(profile.locations[frame].function).kind == FrameKind::kJit;
  };
  std::vector<uint64_t> copies_at(profile.locations.size());
  for (const CopiedSample& donor : copied)
    copies_at[shared_frame(donor)] += profile.samples[donor.sample].count;
  for (const CopiedSample& donor : copied) {
    const StackSample& sample = profile.samples[donor.sample];
    const uint32_t frame = shared_frame(donor);
    for (const Key& key : keys_of(sample, frame)) {
      if (const auto pool = pools.find(key); pool != pools.end())
        pool->second.donors.push_back(&donor);
      if (is_compiled_script(sample, frame) && copies_at[frame] > 1) break;
    }
  }
  // Each recipient joins the pool of its address or, if that has no donor, of its function.
  for (size_t i = 0; i < profile.samples.size(); ++i) {
    const StackSample& sample = profile.samples[i];
    if (sample.end != StackEnd::kNotCopied) continue;
    const auto [at_address, in_function] = keys_of(sample, sample.frames.back());
    // Code with neither a name nor tables may be any function.
    const bool is_one_function =
        std::get<uint64_t>(in_function) != 0 || is_compiled_script(sample, sample.frames.back());
    pools[pools[at_address].donors.empty() && is_one_function ? in_function : at_address]
        .recipients.push_back(i);
  }
  std::minstd_rand random(1);
  for (auto& [key, pool] : pools) {
    if (!pool.donors.empty()) lend_callers(profile, pool, random);
  }
  // A sample that has found no donor keeps its matching frame, which is all that it has.
  for (StackSample& sample : profile.samples) {
    if (std::exchange(sample.has_matching_frame, false) && sample.frames_without_copy > 0)
      sample.frames.erase(sample.frames.begin() + sample.frames_without_copy - 1);
  }
}

}  // namespace pmuscope

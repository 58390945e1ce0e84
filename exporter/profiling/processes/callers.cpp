#include "profiling/processes/callers.h"

#include <algorithm>
#include <array>
#include <map>
#include <random>
#include <tuple>

namespace pmuscope {
namespace {

// Copies that were certain stand for no others, but are still better than none.
constexpr double kLeastStandIn = 1e-6;

// The copies that can go on from one place, and the samples that end there.
struct CallerPool {
  std::vector<const CopiedSample*> givers;
  std::vector<size_t> takers;
};

// Lays both side by side along one line, so that each giver gets its part of the takers' samples
// and only the takers at a boundary are split.
void share_out(Profile& profile, CallerPool& pool, std::minstd_rand& random) {
  std::ranges::shuffle(pool.givers, random);
  const auto size_of = [&](const CopiedSample* giver) {
    return giver->uncopied_weight +
           kLeastStandIn * static_cast<double>(profile.samples[giver->sample].weight + 1);
  };
  double given = 0;
  double taken = 0;
  for (const CopiedSample* giver : pool.givers) given += size_of(giver);
  for (const size_t taker : pool.takers) taken += static_cast<double>(profile.samples[taker].count);

  size_t next = 0;
  double reach = std::uniform_real_distribution()(random) + size_of(pool.givers[0]) / given * taken;
  for (const size_t taker : pool.takers) {
    while (true) {
      while (reach < 1 && next + 1 < pool.givers.size())
        reach += size_of(pool.givers[++next]) / given * taken;
      NamedSample& rest = profile.samples[taker];
      const bool takes_all =
          next + 1 == pool.givers.size() || reach >= static_cast<double>(rest.count);
      NamedSample part = rest;
      if (!takes_all) {
        part.count = static_cast<uint64_t>(reach);
        part.weight = rest.weight / rest.count * part.count;
      }
      const NamedSample& model = profile.samples[pool.givers[next]->sample];
      const auto known = static_cast<ptrdiff_t>(pool.givers[next]->frames_without_copy);
      part.frames.insert(part.frames.end(), model.frames.begin() + known, model.frames.end());
      part.end = model.end;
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

void share_out_callers(Profile& profile, const std::vector<CopiedSample>& copied) {
  // By the program, and then by a location or by a function and its start.
  using Key = std::tuple<std::string, bool, uint32_t, uint64_t>;
  const auto keys_of = [&](const NamedSample& sample, uint32_t frame) {
    const Location& location = profile.locations[frame];
    return std::array{Key(sample.comm, false, frame, 0),
                      Key(sample.comm, true, location.function, location.function_start)};
  };
  std::map<Key, CallerPool> pools;
  for (const NamedSample& sample : profile.samples) {
    if (sample.end != StackEnd::kNotCopied) continue;
    for (const Key& key : keys_of(sample, sample.frames.back())) pools[key];
  }
  for (const CopiedSample& giver : copied) {
    const NamedSample& sample = profile.samples[giver.sample];
    for (const Key& key : keys_of(sample, sample.frames.at(giver.frames_without_copy - 1))) {
      if (const auto pool = pools.find(key); pool != pools.end())
        pool->second.givers.push_back(&giver);
    }
  }
  for (size_t i = 0; i < profile.samples.size(); ++i) {
    const NamedSample& sample = profile.samples[i];
    if (sample.end != StackEnd::kNotCopied) continue;
    const auto [at_address, in_function] = keys_of(sample, sample.frames.back());
    // Code with neither a name nor tables may be any function.
    const bool is_one_function = std::get<uint64_t>(in_function) != 0;
    pools[pools[at_address].givers.empty() && is_one_function ? in_function : at_address]
        .takers.push_back(i);
  }
  std::minstd_rand random(1);
  for (auto& [key, pool] : pools) {
    if (!pool.givers.empty()) share_out(profile, pool, random);
  }
}

}  // namespace pmuscope

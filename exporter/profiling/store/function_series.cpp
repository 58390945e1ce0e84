#include "profiling/store/function_series.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "profiling/stack/by_function.h"

namespace pmuscope {
namespace {

// The half-life of a sample's weight is half of the time between scrapes, within these bounds.
constexpr Duration kLeastHalfLife = std::chrono::seconds(10);
constexpr Duration kMostHalfLife = std::chrono::seconds(60);

// A function gets a series once it has kEnteringShare of its cgroup's weight and kEnteringSamples.
// The series ends after kIdleLife below kLastingShare. The gap between the shares prevents churn.
constexpr double kEnteringShare = 0.05;
constexpr double kEnteringSamples = 3;
constexpr double kLastingShare = 0.01;
constexpr Duration kIdleLife = std::chrono::minutes(10);
// A share that rests on fewer samples than this is discounted when functions compete for a series.
constexpr double kSureSamples = 50;
// A function that reaches kLargeShare may be a regression, so for kPriorityTime it can displace any
// series that is older than kLeastLife.
constexpr double kLargeShare = 0.2;
constexpr Duration kPriorityTime = std::chrono::minutes(2);
constexpr Duration kLeastLife = std::chrono::minutes(1);

// These bound the series, the remembered functions and the label sizes of one cgroup and event.
constexpr size_t kSeriesPerCount = 10;
constexpr size_t kKeptFunctions = 64;
constexpr size_t kMaxFunctionBytes = 256;

// Samples arrive seconds after their events. They may explain this multiple of their own weight.
// Growth beyond that is new work, and goes to (other) and not to the functions of the old work.
constexpr double kAttributablePerWeight = 2;
// What has not been used can be saved, up to this multiple of the recent samples' weight.
constexpr double kMaxSavedPerWeight = 4;

std::string shortened(const std::string& name) {
  return name.size() <= kMaxFunctionBytes ? name
                                          : valid_utf8(name.substr(0, kMaxFunctionBytes)) + "...";
}

}  // namespace

FunctionSeries::FunctionSeries(std::vector<size_t> events, size_t most_series)
    : events_(std::move(events)), most_series_(most_series), half_life_(kLeastHalfLife) {}

double FunctionSeries::Recent::share(const Function& function) const {
  const auto found = functions.find(function);
  return found == functions.end() || all.weight <= 0 ? 0 : found->second.weight / all.weight;
}

void FunctionSeries::decay(Recent& recent, Time now) const {
  const double kept =
      std::exp2(-to_seconds(now - std::exchange(recent.added_at, now)) / to_seconds(half_life_));
  const auto scale = [kept](DecayingSum& sum) {
    sum.weight *= kept;
    // The number of samples decays more slowly, so that a quiet cgroup can collect enough.
    sum.samples *= std::pow(kept, 0.25);
  };
  scale(recent.all);
  for (auto& [function, sum] : recent.functions) scale(sum);
}

void FunctionSeries::add(const std::string& cgroup, const Profile& batch, Time now) {
  // Decay the old samples of each event in the batch, and add the new ones.
  std::map<size_t, Recent*> touched;
  const OwnCode own(batch, {});
  for (const StackSample& stack : batch.samples) {
    const size_t event = stack.slot.event;
    Recent*& recent = touched[event];
    if (!recent) decay(*(recent = &recent_[{event, cgroup}]), now);
    const auto count = [&](DecayingSum& sum) {
      sum.weight += static_cast<double>(stack.weight);
      sum.samples += static_cast<double>(stack.count);
    };
    count(recent->all);
    recent->attributable += kAttributablePerWeight * static_cast<double>(stack.weight);
    if (const std::optional<Frame> frame = own.innermost(stack)) {
      const FunctionKey function = function_at(batch, frame->function);
      count(recent->functions[{shortened(function.name), shortened(function.source)}]);
    }
  }
  // Note which shares have become large, and keep only the heaviest functions.
  for (const auto& [event, recent] : touched) {
    std::vector<double> weights;
    for (auto& [function, sum] : recent->functions) {
      const double share = sum.weight / recent->all.weight;
      if (share < kEnteringShare) sum.large_since = {};
      if (share >= kLargeShare && sum.large_since == Time{}) sum.large_since = now;
      weights.push_back(sum.weight);
    }
    if (weights.size() <= kKeptFunctions) continue;
    std::ranges::nth_element(weights, weights.begin() + kKeptFunctions, std::greater());
    std::erase_if(recent->functions, [&](const auto& entry) {
      return entry.second.weight <= weights[kKeptFunctions];
    });
  }
  if (now < swept_at_ + kLeastLife) return;
  swept_at_ = now;
  std::erase_if(recent_,
                [&](const auto& entry) { return now > entry.second.added_at + kIdleLife; });
}

std::vector<FunctionSeries::Active> FunctionSeries::find_growth(const Snapshot& snapshot) {
  std::vector<Active> all;
  for (size_t event = 0; event < events_.size(); ++event) {
    for (size_t i = 0; i < snapshot.cgroups.size(); ++i) {
      const CgroupTotals& cgroup = snapshot.cgroups[i];
      const std::optional<double> total = cgroup.totals.events[events_[event]];
      if (!total) continue;
      const CgroupNames& names = *cgroup.names;
      Split& split = splits_[{event, cgroup.path, names.workload, names.pod_namespace, names.pod,
                              names.container}];
      if (split.since != cgroup.totals.since || *total < split.counted)
        split = {.since = cgroup.totals.since};
      split.serial = snapshot.serial;
      const auto recent = cgroup.renamed ? recent_.end() : recent_.find({event, cgroup.path});
      all.push_back({event, i, &split, recent == recent_.end() ? nullptr : &recent->second,
                     *total - std::exchange(split.counted, *total)});
    }
  }
  std::erase_if(splits_, [&](const auto& entry) { return entry.second.serial != snapshot.serial; });
  return all;
}

// Ends idle series, and lists the functions that want a series and those that could lose theirs. A
// claim's score is the function's share, discounted if the samples are few or old.
void FunctionSeries::gather_claims(const Active& active, Time now, std::vector<Claim>& wanting,
                                   std::vector<Claim>& holding) const {
  static const Recent none;
  const Recent& recent = active.recent ? *active.recent : none;
  const double confidence =
      std::min(1.0, recent.all.samples / kSureSamples) *
      std::exp2(-to_seconds(now - recent.added_at) / to_seconds(kMostHalfLife));
  auto& all_series = active.split->series;
  for (auto entry = all_series.begin(); entry != all_series.end();) {
    auto& [function, series] = *entry;
    const double share = recent.share(function);
    if (share >= kLastingShare) series.mattered_at = std::max(series.mattered_at, recent.added_at);
    if (now > series.mattered_at + kIdleLife) {
      entry = all_series.erase(entry);
      continue;
    }
    if (now >= series.began + kLeastLife)
      holding.push_back({share * confidence, &active, function});
    ++entry;
  }
  if (active.growth <= 0) return;
  for (const auto& [function, sum] : recent.functions) {
    const double share = recent.share(function);
    if (share < kEnteringShare || sum.samples < kEnteringSamples || all_series.contains(function))
      continue;
    const bool has_risen = sum.large_since != Time{} && now < sum.large_since + kPriorityTime;
    wanting.push_back({share * confidence, &active, function, has_risen});
  }
}

// Gives series to the strongest claims. At a limit, a claim displaces the weakest holder if it has
// twice that holder's score, or has just become large.
void FunctionSeries::admit(const std::vector<Active>& all, Time now) {
  std::vector<Claim> wanting;
  std::vector<Claim> holding;
  size_t count = 0;
  for (const Active& active : all) {
    gather_claims(active, now, wanting, holding);
    count += active.split->series.size();
  }
  std::ranges::sort(wanting, std::greater(),
                    [](const Claim& claim) { return std::pair(claim.has_risen, claim.score); });
  std::ranges::sort(holding, {}, &Claim::score);
  const double since = unix_seconds_at(updated_at_);
  auto weakest = holding.begin();
  for (const Claim& claim : wanting) {
    auto& series = claim.of->split->series;
    const bool is_crowded = series.size() >= kSeriesPerCount;
    if (is_crowded || count >= most_series_) {
      while (weakest != holding.end() && !weakest->of) ++weakest;
      const auto displaced =
          is_crowded ? std::ranges::find(weakest, holding.end(), claim.of, &Claim::of) : weakest;
      if (displaced == holding.end() || (!claim.has_risen && claim.score <= 2 * displaced->score)) {
        overflows_ += is_crowded ? 0 : 1;
        continue;
      }
      // A displaced function loses its priority, so that it cannot at once displace another.
      if (Recent* recent = displaced->of->recent;
          recent && recent->functions.contains(displaced->function))
        recent->functions[displaced->function].large_since = now - kPriorityTime;
      std::exchange(displaced->of, nullptr)->split->series.erase(displaced->function);
      --count;
    }
    series[claim.function] = {
        0, updated_at_ == Time{} ? claim.of->split->since : std::max(since, claim.of->split->since),
        now, now};
    ++count;
  }
}

void FunctionSeries::distribute(const Active& active) {
  double rest = active.growth;
  if (Recent* recent = active.recent) {
    const double explained = std::min(active.growth, recent->attributable);
    recent->attributable =
        std::min(recent->attributable - explained, kMaxSavedPerWeight * recent->all.weight);
    for (auto& [function, series] : active.split->series) {
      const double part = explained * recent->share(function);
      series.total += part;
      rest -= part;
    }
  }
  active.split->other += std::max(rest, 0.0);
}

ProfileTotals FunctionSeries::update(const Snapshot& snapshot, Time now) {
  if (updated_at_ != Time{})
    half_life_ = std::clamp<Duration>((now - updated_at_) / 2, kLeastHalfLife, kMostHalfLife);
  const std::vector<Active> all = find_growth(snapshot);
  admit(all, now);
  updated_at_ = now;

  ProfileTotals totals{.series_overflows = overflows_};
  for (const size_t event : events_) totals.events.push_back({event});
  for (const Active& active : all) {
    distribute(active);
    std::vector<FunctionTotal>& functions = totals.events[active.event].functions;
    for (const auto& [function, series] : active.split->series) {
      functions.push_back(
          {active.cgroup, function.first, function.second, series.total, series.since});
    }
    functions.push_back(
        {active.cgroup, std::string(kOther), "", active.split->other, active.split->since});
  }
  return totals;
}

}  // namespace pmuscope

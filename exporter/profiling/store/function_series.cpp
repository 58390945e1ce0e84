#include "profiling/store/function_series.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "profiling/formats/labelling.h"

namespace pmuscope {
namespace {

// Of a sample's weight: half of the time between scrapes, within these.
constexpr Duration kLeastHalfLife = std::chrono::seconds(10);
constexpr Duration kMostHalfLife = std::chrono::seconds(60);

// Shares of a cgroup's samples. A series begins at the second, and ends after a time below the
// first.
constexpr double kLastingShare = 0.01;
constexpr double kEnteringShare = 0.05;
constexpr double kLargeShare = 0.2;
constexpr double kEnteringSamples = 3;
constexpr double kSureSamples = 50;
constexpr Duration kIdleLife = std::chrono::minutes(10);
// No series is displaced before this age, and a large share is news for this long.
constexpr Duration kLeastLife = std::chrono::minutes(1);
constexpr Duration kNewsLife = std::chrono::minutes(2);

constexpr size_t kSeriesPerCount = 10;
constexpr size_t kKeptFunctions = 64;
constexpr size_t kMaxFunctionBytes = 256;

// Samples come seconds after their events. A count that outruns them by more than this is new work,
// and goes to (other) rather than to the functions of the old.
constexpr double kCreditPerWeight = 2;
constexpr double kMostCredit = 4;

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

void FunctionSeries::fade(Recent& recent, Time now) const {
  const double kept =
      std::exp2(-to_seconds(now - std::exchange(recent.added_at, now)) / to_seconds(half_life_));
  const auto scale = [kept](Evidence& evidence) {
    evidence.weight *= kept;
    // A quiet cgroup needs long to have enough.
    evidence.samples *= std::pow(kept, 0.25);
  };
  scale(recent.all);
  for (auto& [function, evidence] : recent.functions) scale(evidence);
}

void FunctionSeries::add(const std::string& cgroup, const LabelledStacks& batch, Time now) {
  std::map<size_t, Recent*> touched;
  for (const LabelledStack& stack : batch.stacks) {
    const size_t event = SampleTag::of(stack.tag).event;
    Recent*& recent = touched[event];
    if (!recent) fade(*(recent = &recent_[{event, cgroup}]), now);
    const auto count = [&](Evidence& evidence) {
      evidence.weight += static_cast<double>(stack.weight);
      evidence.samples += static_cast<double>(stack.count);
    };
    count(recent->all);
    recent->credit += kCreditPerWeight * static_cast<double>(stack.weight);
    if (const std::optional<uint32_t> own = innermost_own(batch, stack)) {
      const StackLabel& label = batch.labels[*own];
      count(recent->functions[{shortened(label.name), shortened(label.source)}]);
    }
  }
  for (const auto& [event, recent] : touched) {
    std::vector<double> weights;
    for (auto& [function, evidence] : recent->functions) {
      const double share = evidence.weight / recent->all.weight;
      if (share < kEnteringShare) evidence.large_since = {};
      if (share >= kLargeShare && evidence.large_since == Time{}) evidence.large_since = now;
      weights.push_back(evidence.weight);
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

// A score is a share, discounted where there are few samples.
void FunctionSeries::gather_claims(const Active& active, Time now, std::vector<Claim>& wanting,
                                   std::vector<Claim>& holding) const {
  static const Recent none;
  const Recent& recent = active.recent ? *active.recent : none;
  const double sureness = std::min(1.0, recent.all.samples / kSureSamples) *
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
    if (now >= series.began + kLeastLife) holding.push_back({share * sureness, &active, function});
    ++entry;
  }
  if (active.growth <= 0) return;
  for (const auto& [function, evidence] : recent.functions) {
    const double share = recent.share(function);
    if (share < kEnteringShare || evidence.samples < kEnteringSamples ||
        all_series.contains(function))
      continue;
    const bool has_risen = evidence.large_since != Time{} && now < evidence.large_since + kNewsLife;
    wanting.push_back({share * sureness, &active, function, has_risen});
  }
}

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
  const double since = unix_seconds_at(settled_at_);
  auto weakest = holding.begin();
  for (const Claim& claim : wanting) {
    auto& series = claim.of->split->series;
    const bool is_crowded = series.size() >= kSeriesPerCount;
    if (is_crowded || count >= most_series_) {
      while (weakest != holding.end() && !weakest->of) ++weakest;
      const auto giver =
          is_crowded ? std::ranges::find(weakest, holding.end(), claim.of, &Claim::of) : weakest;
      if (giver == holding.end() || (!claim.has_risen && claim.score <= 2 * giver->score)) {
        overflows_ += is_crowded ? 0 : 1;
        continue;
      }
      // What has given way does not come back as news.
      if (Recent* recent = giver->of->recent; recent && recent->functions.contains(giver->function))
        recent->functions[giver->function].large_since = now - kNewsLife;
      std::exchange(giver->of, nullptr)->split->series.erase(giver->function);
      --count;
    }
    series[claim.function] = {
        0, settled_at_ == Time{} ? claim.of->split->since : std::max(since, claim.of->split->since),
        now, now};
    ++count;
  }
}

void FunctionSeries::share_out(const Active& active) {
  double rest = active.growth;
  if (Recent* recent = active.recent) {
    const double explained = std::min(active.growth, recent->credit);
    recent->credit = std::min(recent->credit - explained, kMostCredit * recent->all.weight);
    for (auto& [function, series] : active.split->series) {
      const double part = explained * recent->share(function);
      series.total += part;
      rest -= part;
    }
  }
  active.split->other += std::max(rest, 0.0);
}

ProfileTotals FunctionSeries::settle(const Snapshot& snapshot, Time now) {
  if (settled_at_ != Time{})
    half_life_ = std::clamp<Duration>((now - settled_at_) / 2, kLeastHalfLife, kMostHalfLife);
  const std::vector<Active> all = find_growth(snapshot);
  admit(all, now);
  settled_at_ = now;

  ProfileTotals totals{.series_overflows = overflows_};
  for (const size_t event : events_) totals.events.push_back({event});
  for (const Active& active : all) {
    share_out(active);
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

#include "profile/hotspots.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "base/table.h"

namespace pmuscope {
namespace {

constexpr uint64_t kRegionGapBytes = 64;
constexpr double kLeastNotedShare = 0.01;
constexpr uint64_t kFewSamples = 100;

std::vector<HotSpot> largest_first(std::vector<HotSpot> spots) {
  std::stable_sort(spots.begin(), spots.end(),
                   [](const HotSpot& a, const HotSpot& b) { return a.share > b.share; });
  return spots;
}

// Sums samples into the rows that have the same name, source, path and pid.
class Tally {
 public:
  void add(const HotSpot& spot) {
    const auto [row, is_new] =
        rows_.try_emplace({spot.name, spot.source, spot.path, spot.pid}, spot);
    if (is_new) return;
    row->second.samples += spot.samples;
    row->second.share += spot.share;
  }

  std::vector<HotSpot> rows() const {
    std::vector<HotSpot> all;
    all.reserve(rows_.size());
    for (const auto& [key, row] : rows_) {
      all.push_back(row);
      all.back().share = std::min(row.share, 1.0);  // sums round
    }
    return largest_first(std::move(all));
  }

 private:
  std::map<std::tuple<std::string, std::string, std::string, uint32_t>, HotSpot> rows_;
};

struct Hits {
  uint64_t samples = 0;
  double share = 0;
};
using HitsByAddress = std::map<uint64_t, Hits>;

void add_regions(const HotSpot& function, const HitsByAddress& addresses,
                 std::vector<HotSpot>& regions) {
  const size_t before = regions.size();
  for (const auto& [address, hits] : addresses) {
    if (regions.size() == before || address - regions.back().last_address > kRegionGapBytes) {
      regions.push_back({function.name, function.source, function.path, address});
    }
    regions.back().last_address = address;
    regions.back().samples += hits.samples;
    regions.back().share = std::min(regions.back().share + hits.share, 1.0);
  }
}

std::vector<std::string> notes_on_losses(const SampleLosses& losses, uint64_t samples) {
  std::vector<std::string> notes;
  const auto note = [&](uint64_t count, const char* text) {
    if (count > 0) notes.push_back(with_commas(static_cast<double>(count)) + text);
  };
  note(losses.samples, " samples were lost; lower --frequency or sample for less time.");
  note(losses.stacks, " samples lost their call stack; lower --frequency or sample for less time.");
  note(losses.memory_changes,
       " forks, execs and mappings were missed, so some code may be unnamed or misnamed.");
  if (samples == 0) {
    notes.emplace_back("No samples: the target did not run, or the event did not happen in it.");
  } else if (samples < kFewSamples) {
    notes.emplace_back("With so few samples the shares are rough; sample for longer.");
  }
  return notes;
}

}  // namespace

HotReport summarize(const Profile& profile) {
  HotReport report;
  double total_weight = 0;
  for (const NamedSample& sample : profile.samples) {
    total_weight += static_cast<double>(sample.weight);
    report.samples += sample.count;
  }
  Tally processes;
  std::map<size_t, HitsByAddress> hits_by_function;
  for (const NamedSample& sample : profile.samples) {
    const double share = static_cast<double>(sample.weight) / std::max(total_weight, 1.0);
    processes.add(
        {.name = sample.comm, .pid = sample.pid, .samples = sample.count, .share = share});
    Hits& hits = hits_by_function[sample.frames.at(0).function][sample.frames[0].address];
    hits.samples += sample.count;
    hits.share += share;
  }

  Tally functions;
  Tally sources;
  Tally problems;
  for (const auto& [index, addresses] : hits_by_function) {
    const Function& function = profile.functions.at(index);
    const CodeSource& source = profile.sources.at(function.source);
    HotSpot spot{function.name.empty() ? "[unknown]" : function.name, source.name, source.path};
    add_regions(spot, addresses, report.regions);
    for (const auto& [address, hits] : addresses) {
      spot.samples += hits.samples;
      spot.share += hits.share;
    }
    functions.add(spot);
    sources.add(
        {.name = source.name, .path = source.path, .samples = spot.samples, .share = spot.share});
    if (function.name.empty()) problems.add({.name = source.problem, .share = spot.share});
  }
  report.regions = largest_first(std::move(report.regions));
  report.functions = functions.rows();
  report.sources = sources.rows();
  report.processes = processes.rows();
  report.notes = notes_on_losses(profile.losses, report.samples);
  for (const HotSpot& problem : problems.rows()) {
    if (problem.share < kLeastNotedShare) break;
    report.notes.push_back(
        fmt::format("{:.2f}% of the samples have no name: {}.", 100 * problem.share, problem.name));
  }
  return report;
}

}  // namespace pmuscope

#include "profiling/formats/hotspots.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

namespace pmuscope {
namespace {

// Sampled addresses that lie further apart than one cache line belong to different regions.
constexpr uint64_t kRegionGapBytes = 64;
// Beyond the hottest few, a region is annotated only if it has this share of all events.
constexpr double kLeastListedShare = 0.05;

struct Hits {
  uint64_t samples = 0;
  double share = 0;

  void operator+=(const Hits& more) {
    samples += more.samples;
    share += more.share;
  }
};
using HitsByAddress = std::map<uint64_t, Hits>;

std::vector<HotSpot> largest_first(std::vector<HotSpot> spots) {
  std::ranges::stable_sort(spots, std::greater(), &HotSpot::share);
  return spots;
}

// Sums samples into the rows that have the same name, source, path, pid and tid.
class Tally {
 public:
  // Of the `within` values that are added to a row, the row keeps the one with the largest share.
  void add(const HotSpot& spot, const Hits& hits) {
    Row& row = rows_.try_emplace({spot.name, spot.source, spot.path, spot.pid, spot.tid}, Row{spot})
                   .first->second;
    row.spot.samples += hits.samples;
    row.spot.share = std::min(row.spot.share + hits.share, 1.0);  // rounding could pass 1
    if (spot.within.empty()) return;
    const double part = row.parts[spot.within] += hits.share;
    if (part > row.parts[row.spot.within]) row.spot.within = spot.within;
  }

  std::vector<HotSpot> rows() const {
    std::vector<HotSpot> all;
    all.reserve(rows_.size());
    for (const auto& [key, row] : rows_) all.push_back(row.spot);
    return largest_first(std::move(all));
  }

 private:
  struct Row {
    HotSpot spot;
    std::map<std::string, double> parts;
  };
  std::map<std::tuple<std::string, std::string, std::string, uint32_t, uint32_t>, Row> rows_;
};

Hits hits_of(const auto& samples, const SampleSum& total) {
  return {samples.count, total.share_of(samples)};
}

void add_regions(const HotSpot& function, const HitsByAddress& addresses,
                 std::vector<HotSpot>& regions) {
  const size_t before = regions.size();
  for (const auto& [address, hits] : addresses) {
    if (regions.size() == before || address - regions.back().last_address > kRegionGapBytes) {
      regions.push_back(function);
      regions.back().first_address = address;
    }
    regions.back().last_address = address;
    regions.back().samples += hits.samples;
    regions.back().share = std::min(regions.back().share + hits.share, 1.0);
  }
}

void sum_running_code(const Profile& profile, const SampleSum& total, HotReport& report) {
  std::map<uint32_t, HitsByAddress> by_function;
  for (const StackSample& sample : profile.samples) {
    const Location& location = profile.locations.at(sample.frames.at(0));
    by_function[location.function][location.address] += hits_of(sample, total);
  }
  Tally functions;
  Tally sources;
  for (const auto& [index, addresses] : by_function) {
    const Function& function = profile.functions.at(index);
    const CodeSource& source = profile.sources.at(function.source);
    const HotSpot spot{.name = function.name.empty() ? "[unknown]" : function.name,
                       .source = source.name,
                       .path = source.path,
                       .function = index};
    HitsByAddress machine_code = addresses;
    if (source.kind == FrameKind::kScript) machine_code.erase(0);  // it was interpreted
    add_regions(spot, machine_code, report.regions);
    Hits sum;
    for (const auto& [address, hits] : addresses) sum += hits;
    functions.add(spot, sum);
    sources.add({.name = source.name, .path = source.path}, sum);
  }
  report.regions = largest_first(std::move(report.regions));
  report.functions = functions.rows();
  report.sources = sources.rows();
}

void sum_own_code(const Profile& profile, const OwnCode& own, const SampleSum& total,
                  HotReport& report) {
  Tally callers;
  Tally lines;
  for (const StackSample& sample : profile.samples) {
    const Location& running = profile.locations[sample.frames[0]];
    HotSpot caller{
        .name = sample.end == StackEnd::kWhole ? "[no own code]" : end_marker(sample.end),
        .within = frame_name(profile, {&running, running.function})};
    if (const std::optional<Frame> frame = own.innermost(sample)) {
      const CodeSource& source = profile.source_of(frame->function);
      caller.name = frame_name(profile, *frame);
      caller.source = source.name;
      caller.path = source.path;
      if (frame->line && frame->line->number != 0) {
        lines.add(
            {.name = fmt::format("{}:{}", profile.files.at(frame->line->file), frame->line->number),
             .within = caller.name},
            hits_of(sample, total));
      }
    }
    callers.add(caller, hits_of(sample, total));
  }
  report.callers = callers.rows();
  report.lines = lines.rows();
}

}  // namespace

HotReport summarize(const Profile& profile, const OwnCode& own) {
  const SampleSum total = profile.total();
  HotReport report{.samples = total.count, .notes = notes_on(profile, own)};
  sum_running_code(profile, total, report);
  sum_own_code(profile, own, total, report);
  Tally processes;
  for (const StackSample& sample : profile.samples)
    processes.add({.name = sample.comm, .pid = sample.pid}, hits_of(sample, total));
  Tally threads;
  for (const ThreadSamples& thread : profile.threads) {
    threads.add({.name = thread.name, .pid = thread.pid, .tid = thread.tid},
                hits_of(thread, total));
  }
  report.processes = processes.rows();
  report.threads = threads.rows();
  return report;
}

std::vector<Listing> regions_to_list(const HotReport& report, size_t most) {
  constexpr size_t kAlwaysListed = 3;
  constexpr double kLeastShareOfThose = 0.01;
  std::vector<Listing> listings;
  for (const HotSpot& region : report.regions) {
    const double least = listings.size() < kAlwaysListed ? kLeastShareOfThose : kLeastListedShare;
    if (listings.size() == most || (!listings.empty() && region.share < least)) break;
    listings.push_back({region.function, region.first_address, region.last_address});
  }
  return listings;
}

std::vector<HotSpot> hits_in(const Profile& profile, const Listing& listing) {
  const SampleSum total = profile.total();
  HitsByAddress by_address;
  for (const StackSample& sample : profile.samples) {
    const Location& location = profile.locations[sample.frames[0]];
    if (location.function == listing.function)
      by_address[location.address] += hits_of(sample, total);
  }
  std::vector<HotSpot> spots;
  spots.reserve(listing.instructions.size());
  for (const Listing::Instruction& instruction : listing.instructions) {
    const Hits& hits = by_address[instruction.address];
    spots.push_back({.samples = hits.samples, .share = hits.share});
  }
  return spots;
}

}  // namespace pmuscope

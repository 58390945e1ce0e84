#include "cli/pages/findings.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/table.h"

namespace pmuscope {
namespace {

// A few of a kind that are this large are listed one by one, although no huge page fits.
constexpr uint64_t kListedSmallBytes = 256 << 10;
constexpr size_t kListedSmall = 8;

std::string name_for(const MemoryArea& area) {
  return area.path.empty() ? "[anonymous]" : area.path;
}

bool is_the_kernels(const MemoryArea& area) {
  return area.is_device || area.path.starts_with("[v") || area.path == "[uprobes]";
}

void add_counts(AddressCounts& sum, const AddressCounts& counts) {
  std::ranges::transform(sum, counts, sum.begin(), std::plus());
}

std::vector<Finding> with_small_ones_summed(std::vector<Finding> all) {
  using Kind = std::pair<uint32_t, MemoryKind>;
  std::map<Kind, size_t> larger;
  for (const Finding& each : all) {
    if (each.reason == Reason::kTooSmall && each.resident >= kListedSmallBytes)
      ++larger[{each.pid, each.kind}];
  }
  std::vector<Finding> kept;
  std::map<Kind, size_t> sums;
  for (Finding& each : all) {
    const Kind kind(each.pid, each.kind);
    const bool is_listed = each.reason != Reason::kTooSmall ||
                           (each.resident >= kListedSmallBytes && larger[kind] <= kListedSmall);
    if (is_listed || sums.try_emplace(kind, kept.size()).second) {
      kept.push_back(std::move(each));
      continue;
    }
    Finding& sum = kept[sums[kind]];
    sum.add(each);
    sum.name = "[small mappings]";
  }
  return kept;
}

}  // namespace

void Finding::add(const Finding& other) {
  mappings += other.mappings;
  resident += other.resident;
  huge += other.huge;
  add_counts(counts, other.counts);
}

bool Finding::ranks_before(const Finding& other) const {
  const auto rank = [](const Finding& each) {
    return std::tuple(each.counts[kDataMisses] + each.counts[kCodeMisses], each.counts[kFaults],
                      each.resident);
  };
  return rank(*this) > rank(other);
}

void Findings::add(const ProcessMemory& process) {
  ++report_.processes;
  report_.page_table_bytes += process.page_table_bytes;
  harmed_ += process.runtime == Runtime::kRedis ? 1 : 0;
  for (size_t i = 0; i < process.areas.size(); ++i) {
    const MemoryArea& area = process.areas[i];
    Finding found{
        .pid = process.pid, .start = area.start, .resident = area.resident, .huge = area.huge};
    const auto end = samples_.counts.lower_bound({process.pid, area.end});
    for (auto page = samples_.counts.lower_bound({process.pid, area.start}); page != end; ++page)
      add_counts(found.counts, page->second);
    if (is_the_kernels(area) || (area.resident == 0 && found.counts == AddressCounts{})) continue;
    found.kind = kind_of(process, i);
    found.name = name_for(area);
    found.reason = reason_for(host_.huge, process, area);
    found.remedy = remedy_for(host_, process, area, found.kind, found.reason);

    // Each process has only the part that it has touched, so the largest stands for all.
    const bool is_common = !is_private_memory(area) && (area.is_shared || area.is_executable);
    const size_t place =
        is_common ? shared_.try_emplace({area.device, area.inode, area.file_offset}, all_.size())
                        .first->second
                  : all_.size();
    if (place == all_.size() || all_[place].pid == process.pid) {
      all_.push_back(std::move(found));
      continue;
    }
    if (found.resident > all_[place].resident) std::swap(found, all_[place]);
    add_counts(all_[place].counts, found.counts);
  }
}

PagesReport Findings::finish(std::string target) {
  report_.target = std::move(target);
  report_.host = host_.huge;
  report_.findings = with_small_ones_summed(std::move(all_));
  std::ranges::stable_sort(report_.findings, &Finding::ranks_before);
  report_.is_harmed = harmed_ > 0 && harmed_ == report_.processes;
  if (harmed_ > 0) report_.notes.emplace_back(kRedisWarning);
  report_.was_sampled = samples_.was_sampled;
  report_.sampled_seconds = samples_.seconds;
  report_.notes.insert(report_.notes.end(), samples_.notes.begin(), samples_.notes.end());

  double faults = 0;
  double placed = 0;
  for (const auto& [page, counts] : samples_.counts) faults += static_cast<double>(counts[kFaults]);
  for (const Finding& each : report_.findings) placed += static_cast<double>(each.counts[kFaults]);
  if (placed < 0.95 * faults) {
    report_.notes.push_back(fmt::format(
        "About {} faults were in memory that has been unmapped since; reusing it would save them.",
        with_commas(faults - placed)));
  }
  return std::move(report_);
}

}  // namespace pmuscope

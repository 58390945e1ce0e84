#include "profiling/jit/jit_listing.h"

#include <algorithm>
#include <array>

#include "base/duration.h"
#include "profiling/jit/jitdump/jitdump.h"
#include "profiling/jit/perf_map/perf_map.h"

namespace pmuscope {
namespace {

// Every supported format. Where two have a name for an address, the earlier one wins.
constexpr std::array kListingFinders = {
    ListingFinder{find_jitdump},
    ListingFinder{find_perf_map},
};

}  // namespace

void JitListings::find_in(const std::shared_ptr<CodeFile>& file) {
  for (size_t i = 0; i < kListingFinders.size(); ++i) {
    if (std::unique_ptr<JitListing> found = kListingFinders[i](file))
      listings_[i] = std::move(found);
  }
}

void JitListings::refresh(const ListingProcess& process) {
  if (refreshed_at_ns_ == 0) find_in(nullptr);
  for (const auto& [position, listing] : listings_) listing->refresh(process);
  refreshed_at_ns_ = monotonic_ns();
}

bool JitListings::exists() const {
  return std::ranges::any_of(listings_, [](const auto& each) { return each.second->exists(); });
}

uint64_t JitListings::generation(uint64_t time_ns) const {
  uint64_t sum = 0;  // each term only grows, so the sum changes whenever a term does
  for (const auto& [position, listing] : listings_) sum += listing->generation(time_ns);
  return sum;
}

std::vector<ListedSymbols> JitListings::read_symbols(const std::set<uint64_t>& addresses) {
  std::vector<ListedSymbols> all;
  all.reserve(listings_.size());
  for (const auto& [position, listing] : listings_) all.push_back(listing->read_symbols(addresses));
  return all;
}

}  // namespace pmuscope

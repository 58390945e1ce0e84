#pragma once

#include <functional>
#include <memory>

#include "counting/collectors/collector.h"
#include "profiling/store/function_totals.h"

namespace pmuscope {

// Gives the profile's figures for each new report, in order. It is empty without --profile.
using ReadProfile = std::function<ProfileTotals(const Report&)>;

// The metrics of `serve --profile`. They are two collectors because other metrics come between
// them in a scrape.
struct ProfileCollectors {
  std::unique_ptr<Collector> functions;
  std::unique_ptr<Collector> health;  // writes what `functions` has gathered
};

ProfileCollectors profile_collectors(ReadProfile read);

}  // namespace pmuscope

#pragma once

#include <optional>
#include <string>

#include "profiling/store/query.h"

namespace pmuscope {

// What a query has found. A base is scaled to the time of the other: that of the windows, or
// between revisions, that for which their cgroups ran.
struct QueryResult {
  ProfileQuery query;
  SelectedStacks found;
  std::optional<SelectedStacks> base;
};

std::string result_to_pprof(QueryResult result);
std::string result_to_flame_graph(QueryResult result);

}  // namespace pmuscope

#pragma once

#include <optional>
#include <string>

#include "profiling/store/query.h"

namespace pmuscope {

// The stacks that a query has selected. An answer scales the base's weights to the same length of
// time: that of the window or, when it compares revisions, the time for which their cgroups ran.
struct QueryResult {
  ProfileQuery query;
  SelectedStacks found;
  std::optional<SelectedStacks> base;
};

std::string result_to_pprof(QueryResult result);
std::string result_to_flame_graph(QueryResult result);

}  // namespace pmuscope

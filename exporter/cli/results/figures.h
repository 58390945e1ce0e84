#pragma once

#include <string>
#include <vector>

#include "cli/results/figure_catalog.h"
#include "cli/results/result.h"

namespace pmuscope {

// A formula's value for one result.
struct Figure {
  std::string key;
  std::string stem;  // the event that it describes; empty if it takes several
  StatStyle style;
  Measure measure;

  std::string text() const;
};

// Returns every figure whose operands were counted. An event's most useful figure comes first.
std::vector<Figure> derive_figures(const StatResult& result);

// Works like combine_runs, and also takes each figure's spread from its value in each run. A
// figure's operands rise and fall together with the load, so their own spreads would overstate it.
StatResult summarize_runs(const std::vector<StatResult>& runs);

}  // namespace pmuscope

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

// Every figure whose two halves were counted. An event's most telling figure comes first.
std::vector<Figure> derive_figures(const StatResult& result);

// combine_runs, with each figure's spread taken from the runs' own values of it. Its two halves
// rise and fall together with the load, so their spreads say little about it.
StatResult summarize_runs(const std::vector<StatResult>& runs);

}  // namespace pmuscope

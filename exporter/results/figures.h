#pragma once

#include <string>
#include <vector>

#include "model/result.h"

namespace pmuscope {

enum class FigureStyle { kTwoDecimals, kThreeDecimals, kPercent, kSignificant };

// A ratio of two measures.
struct Figure {
  std::string key;    // in JSON and --fail-above: "ipc"
  std::string stem;   // the event that it describes
  std::string unit;   // to follow the number beside that event: "insn per cycle"
  std::string title;  // to stand alone: "IPC"
  FigureStyle style = FigureStyle::kSignificant;
  Measure measure;
};

// Every figure whose two halves were counted. An event's most telling figure comes first.
std::vector<Figure> derive_figures(const StatResult& result);

std::string format_figure(double value, FigureStyle style);

}  // namespace pmuscope

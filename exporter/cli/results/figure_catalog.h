#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/results/result.h"

// The catalogue of derived figures is figures.json, beside this file. Its fields are those of the
// structs below, and `panel` for the dashboards, whose source reads the same file.
namespace pmuscope {

// A formula names this stem to divide by the elapsed time.
constexpr std::string_view kElapsedSecondsStem = "elapsed_seconds";

// How `stat` and `diff` show a figure.
struct StatStyle {
  std::string unit;   // follows the number, beside the numerator's count: "insn per cycle"
  std::string title;  // stands alone: "IPC"
  std::optional<int> decimals;  // if empty, about three significant digits
  bool percent = false;
  // Whether to prefer the numerator's rate to this figure. It is set where the denominator counts
  // something different on each CPU model.
  bool after_rates = false;
};

// How `top` shows a figure.
struct TopStyle {
  std::string name;  // for --sort
  std::string key;   // the letter that sorts by it
  std::string heading;
  size_t width = 0;
  int decimals = 0;
  double scale = 1;
};

// scale * numerator / denominator
struct Formula {
  std::string key;        // in JSON and --fail-above: "ipc"
  std::string numerator;  // these two are stems
  std::string denominator;
  double scale = 1;
  std::optional<StatStyle> stat;
  std::optional<TopStyle> top;
};

// Returns the formulas in the order in which they are shown.
const std::vector<Formula>& formulas();

struct Operand {
  Measure measure;           // a time is in seconds
  std::string_view only_on;  // as in EventCount
};

// Looks up an operand by its stem. Returns nothing if that event was not counted.
using Operands = std::function<std::optional<Operand>(const std::string& stem)>;

// Returns nothing unless the numerator and the denominator were both counted. On a hybrid CPU,
// they must have been counted on the same core types.
std::optional<Measure> evaluate(const Formula& formula, const Operands& operands);

}  // namespace pmuscope

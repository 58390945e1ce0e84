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

// As a denominator: the time on the wall clock.
constexpr std::string_view kElapsedSecondsStem = "elapsed_seconds";

// How `stat` and `diff` show a figure.
struct StatStyle {
  std::string unit;   // follows the number, beside the numerator's count: "insn per cycle"
  std::string title;  // stands alone: "IPC"
  std::optional<int> decimals;  // nothing: about three significant digits
  bool percent = false;
  // For a figure that says less than its numerator's rate, as one whose denominator counts
  // something else on each CPU.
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

// In the order in which they are shown.
const std::vector<Formula>& formulas();

struct Operand {
  Measure measure;           // a time is in seconds
  std::string_view only_on;  // as in EventCount
};

// Gives nothing for a stem that was not counted.
using Operands = std::function<std::optional<Operand>(const std::string& stem)>;

// Nothing unless both halves were counted for the same work: on a hybrid CPU, on the same cores.
std::optional<Measure> evaluate(const Formula& formula, const Operands& operands);

}  // namespace pmuscope

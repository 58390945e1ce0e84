#include "cli/results/figure_catalog.h"

#include <cmath>

namespace pmuscope {

const std::vector<Formula>& formulas() {
  static const std::vector<Formula> catalogue = [] {
    std::vector<Formula> entries;
#include "figures.inc"
    return entries;
  }();
  return catalogue;
}

std::optional<Measure> evaluate(const Formula& formula, const Operands& operands) {
  const std::optional<Operand> numerator = operands(formula.numerator);
  const std::optional<Operand> denominator = operands(formula.denominator);
  if (!numerator || !denominator || numerator->only_on != denominator->only_on) return std::nullopt;
  const Measure& above = numerator->measure;
  const Measure& below = denominator->measure;
  if (below.value <= 0) return std::nullopt;
  const double ratio = above.value / below.value;
  Measure figure{.value = ratio * formula.scale};
  if (!std::isfinite(figure.value)) return std::nullopt;
  if (above.stddev && below.stddev) {
    figure.stddev = formula.scale * std::hypot(*above.stddev, ratio * *below.stddev) / below.value;
  }
  return figure;
}

}  // namespace pmuscope

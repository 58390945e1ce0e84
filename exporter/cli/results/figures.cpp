#include "cli/results/figures.h"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "base/table.h"
#include "cli/results/event_index.h"
#include "events/plan/builtin_events.h"
#include "events/plan/topdown.h"

namespace pmuscope {
namespace {

// Returns "_u" or "_k" for the stem of an event with :u or :k, and otherwise an empty text.
std::string mode_of(const std::string& stem) {
  return stem.ends_with("_u") || stem.ends_with("_k") ? stem.substr(stem.size() - 2) : "";
}

// For each mode: the suffix of stems and keys, and the suffix of titles.
constexpr std::array<std::pair<const char*, const char*>, 3> kModeEndings = {
    {{"", ""}, {"_u", " (user)"}, {"_k", " (kernel)"}}};

void add_topdown(const Operands& operands, std::vector<Figure>& figures) {
  for (const auto& endings : kModeEndings) {
    const auto shares = topdown_shares([&](const std::string& stem) {
      const std::optional<Operand> term = operands(stem + endings.first);
      return term ? std::optional(term->measure.value) : std::nullopt;
    });
    for (size_t i = 0; shares && i < shares->size(); ++i) {
      const std::string title = std::string(kTopdownShares.at(i).title) + endings.second;
      figures.push_back({.key = std::string(kTopdownShares.at(i).key) + endings.first,
                         .style = {.unit = title, .title = title, .percent = true},
                         .measure = {shares->at(i)}});
    }
  }
}

// Appends the catalogue's formulas, each also for events with :u and with :k.
void add_catalogue(std::vector<Formula>& wanted, bool after_rates) {
  for (const Formula& formula : formulas()) {
    if (!formula.stat || formula.stat->after_rates != after_rates) continue;
    for (const auto& [mode, remark] : kModeEndings) {
      Formula& variant = wanted.emplace_back(formula);
      variant.key += mode;
      variant.numerator += mode;
      variant.denominator += mode;
      variant.stat->title += remark;
    }
  }
}

// The kernel's own events are more useful per second than per instruction.
bool is_kernel_event(const std::string& stem) {
  const BuiltinEvent* builtin = builtin_with_stem(stem);
  return builtin != nullptr ? !builtin->is_time : stem.ends_with("_faults");
}

bool is_miss_event(const std::string& stem) {
  return stem.find("miss") != std::string::npos || stem.find("walks") != std::string::npos ||
         stem.find("refill") != std::string::npos || stem.ends_with("stlb_hits");
}

// Chooses a rate for an event from its name: misses per 1,000 instructions, or else per CPU-second.
std::optional<Formula> rate_of(const EventCount& event, const Operands& operands) {
  const std::string mode = mode_of(event.stem);
  const std::string plain = event.stem.substr(0, event.stem.size() - mode.size());
  const auto per = [&](const char* ending, std::string denominator, double scale,
                       const std::string& unit) {
    return Formula{event.stem + ending, event.stem, std::move(denominator), scale,
                   StatStyle{unit, event.name + " " + unit}};
  };
  if (is_miss_event(plain) && operands("instructions" + mode)) {
    return per("_per_1000_instructions", "instructions" + mode, 1000, "per 1,000 instructions");
  }
  if (!is_miss_event(plain) && !is_kernel_event(plain)) return std::nullopt;
  return per("_per_cpu_second", std::string(kCpuSecondsStem), 1, "per CPU-second");
}

}  // namespace

std::string Figure::text() const {
  if (style.percent) return fmt::format("{:.2f}%", 100 * measure.value);
  return style.decimals ? fmt::format("{:.{}f}", measure.value, *style.decimals)
                        : significant(measure.value);
}

std::vector<Figure> derive_figures(const StatResult& result) {
  const EventIndex events(result);
  const Operands operands = [&](const std::string& stem) -> std::optional<Operand> {
    if (stem == kElapsedSecondsStem && result.elapsed_seconds)
      return Operand{*result.elapsed_seconds};
    const EventCount* event = events.find(stem);
    if (event == nullptr || !event->count) return std::nullopt;
    return Operand{*event->count, event->only_on};
  };
  std::vector<Formula> wanted;
  add_catalogue(wanted, false);
  for (const EventCount& event : result.events) {
    if (std::optional<Formula> rate = rate_of(event, operands)) wanted.push_back(std::move(*rate));
  }
  add_catalogue(wanted, true);

  std::vector<Figure> figures;
  for (const Formula& formula : wanted) {
    const std::optional<Measure> measure = evaluate(formula, operands);
    if (measure) figures.push_back({formula.key, formula.numerator, *formula.stat, *measure});
  }
  add_topdown(operands, figures);
  for (Figure& figure : figures) {
    const auto spread = result.figure_spreads.find(figure.key);
    if (spread != result.figure_spreads.end()) figure.measure.stddev = spread->second;
  }
  return figures;
}

StatResult summarize_runs(const std::vector<StatResult>& runs) {
  std::map<std::string, std::vector<double>> values;
  for (const StatResult& run : runs) {
    for (const Figure& figure : derive_figures(run))
      values[figure.key].push_back(figure.measure.value);
  }
  StatResult summary = combine_runs(runs);
  for (const auto& [key, each] : values) {
    if (const auto spread = mean_of(each)->stddev) summary.figure_spreads[key] = *spread;
  }
  return summary;
}

}  // namespace pmuscope

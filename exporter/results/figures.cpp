#include "results/figures.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "base/table.h"

namespace pmuscope {
namespace {

struct Formula {
  const char* key;
  const char* numerator;
  const char* denominator;
  const char* unit;
  const char* title;
  FigureStyle style = FigureStyle::kPercent;
  double scale = 1;
};

constexpr auto kLeadingFormulas = std::to_array<Formula>({
    {"ghz", "cycles", "cpu_seconds", "GHz", "GHz", FigureStyle::kThreeDecimals, 1e-9},
    {"ipc", "instructions", "cycles", "insn per cycle", "IPC", FigureStyle::kTwoDecimals},
    {"frontend_stall_share", "stalled_cycles_frontend", "cycles", "of cycles", "frontend stalls"},
    {"backend_stall_share", "stalled_cycles_backend", "cycles", "of cycles", "backend stalls"},
    {"itlb_walk_cycle_share", "itlb_walk_cycles", "cycles", "of cycles", "cycles in iTLB walks"},
    {"dtlb_walk_cycle_share", "dtlb_walk_cycles", "cycles", "of cycles", "cycles in dTLB walks"},
    {"branch_miss_share", "branch_misses", "branches", "of all branches", "branch misses"},
    {"cache_miss_share", "cache_misses", "cache_references", "of all cache refs", "cache misses"},
    {"l1_dcache_miss_share", "l1_dcache_load_misses", "l1_dcache_loads", "of L1-dcache loads",
     "L1-dcache misses"},
    {"l1_icache_miss_share", "l1_icache_load_misses", "l1_icache_loads", "of L1-icache loads",
     "L1-icache misses"},
    {"llc_miss_share", "llc_load_misses", "llc_loads", "of LLC loads", "LLC misses"},
});

// What "TLB loads" counts differs between CPUs, so these follow the rate per instruction.
constexpr auto kTrailingFormulas = std::to_array<Formula>({
    {"dtlb_miss_share", "dtlb_load_misses", "dtlb_loads", "of dTLB-loads",
     "dTLB misses over dTLB-loads"},
    {"itlb_miss_share", "itlb_load_misses", "itlb_loads", "of iTLB-loads",
     "iTLB misses over iTLB-loads"},
});

void add_figure(std::vector<Figure>& figures, Figure figure, std::optional<Measure> numerator,
                std::optional<Measure> denominator, double scale) {
  if (!numerator || !denominator || denominator->value <= 0) return;
  const double ratio = numerator->value / denominator->value;
  if (!std::isfinite(ratio * scale)) return;
  figure.measure.value = ratio * scale;
  if (numerator->stddev && denominator->stddev) {
    figure.measure.stddev =
        scale * std::hypot(*numerator->stddev, ratio * *denominator->stddev) / denominator->value;
  }
  figures.push_back(std::move(figure));
}

// Both halves must cover the same work: on a hybrid CPU, that of the same cores.
void add_ratio(std::vector<Figure>& figures, Figure figure, const StatResult& result,
               std::string_view denominator_stem, double scale) {
  const EventCount* numerator = result.find(figure.stem);
  const EventCount* denominator = result.find(denominator_stem);
  if (!numerator || !denominator || numerator->only_on != denominator->only_on) return;
  add_figure(figures, std::move(figure), numerator->count, denominator->count, scale);
}

// The stem's ending for an event with :u or :k, or nothing.
std::string mode_of(const std::string& stem) {
  return stem.ends_with("_u") || stem.ends_with("_k") ? stem.substr(stem.size() - 2) : "";
}

void add_formula(std::vector<Figure>& figures, const Formula& formula, const StatResult& result) {
  for (const auto& [mode, remark] :
       {std::pair<std::string, std::string>{"", ""}, {"_u", " (user)"}, {"_k", " (kernel)"}}) {
    add_ratio(figures,
              {formula.key + mode, formula.numerator + mode, formula.unit, formula.title + remark,
               formula.style},
              result, formula.denominator + mode, formula.scale);
  }
}

// The kernel's own events say more per second than per instruction.
bool is_kernel_event(const std::string& stem) {
  return stem == "context_switches" || stem == "cpu_migrations" || stem == "tlb_shootdowns" ||
         stem.ends_with("_faults");
}

bool is_miss_event(const std::string& stem) {
  return stem.find("miss") != std::string::npos || stem.find("walks") != std::string::npos ||
         stem.find("refill") != std::string::npos || stem.ends_with("stlb_hits");
}

}  // namespace

std::vector<Figure> derive_figures(const StatResult& result) {
  std::vector<Figure> figures;
  add_figure(figures,
             {"cpus_utilized", std::string(kCpuSecondsStem), "CPUs utilized", "CPUs utilized",
              FigureStyle::kThreeDecimals},
             result.count(kCpuSecondsStem), result.elapsed_seconds, 1);
  for (const Formula& formula : kLeadingFormulas) add_formula(figures, formula, result);
  for (const EventCount& event : result.events) {
    const std::string mode = mode_of(event.stem);
    const std::string plain = event.stem.substr(0, event.stem.size() - mode.size());
    if (is_miss_event(plain) && result.count("instructions" + mode)) {
      add_ratio(figures,
                {event.stem + "_per_1000_instructions", event.stem, "per 1,000 instructions",
                 event.name + " per 1,000 instructions"},
                result, "instructions" + mode, 1000);
    } else if (is_miss_event(plain) || is_kernel_event(plain)) {
      add_ratio(figures,
                {event.stem + "_per_cpu_second", event.stem, "per CPU-second",
                 event.name + " per CPU-second"},
                result, kCpuSecondsStem, 1);
    }
  }
  for (const Formula& formula : kTrailingFormulas) add_formula(figures, formula, result);
  return figures;
}

std::string format_figure(double value, FigureStyle style) {
  switch (style) {
    case FigureStyle::kTwoDecimals:
      return fmt::format("{:.2f}", value);
    case FigureStyle::kThreeDecimals:
      return fmt::format("{:.3f}", value);
    case FigureStyle::kPercent:
      return fmt::format("{:.2f}%", 100 * value);
    case FigureStyle::kSignificant:
      break;
  }
  return significant(value);
}

}  // namespace pmuscope

// Prints the name, type, labels and help of each metric family that `serve` can export, separated
// by tabs. The manual's table of metrics is generated from this.

#include <fmt/format.h>

#include "server/metrics/exposition.h"

int main() {
  using namespace pmuscope;
  for (const auto& collector : all_collectors()) {
    for (const Metric& metric : collector->metrics()) {
      fmt::print("{}\t{}\t{}\t{}\n", metric.name,
                 metric.type == MetricType::kCounter ? "counter" : "gauge",
                 fmt::join(metric.all_labels(), ","), metric.help);
    }
  }
}

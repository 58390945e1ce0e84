#pragma once

#include <map>
#include <string>

#include "counting/collectors/metric.h"

namespace pmuscope::test {

// Keeps each series as "name label=value label=value", with its value.
class RecordingWriter final : public MetricWriter {
 public:
  std::map<std::string, double> series;

 private:
  void begin_family(const Metric& /*metric*/) override {}

  void write_series(const Metric& metric, std::span<const Label> labels, double value,
                    double /*since*/) override {
    std::string text = metric.name;
    for (const Label& label : labels)
      text.append(" ").append(label.name).append("=").append(label.value);
    series[text] = value;
  }
};

}  // namespace pmuscope::test

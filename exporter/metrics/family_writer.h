#pragma once

#include <prometheus/metric_family.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace pmuscope {

using Labels = std::vector<prometheus::ClientMetric::Label>;

// Serialises metric families a few series at a time, so that memory does not grow with their
// number. A family with no series leaves no trace.
class FamilyWriter {
 public:
  explicit FamilyWriter(const std::function<bool(std::string_view)>& sink) : sink_(sink) {}

  // Ends the family before. A name that ends in _total is a counter, any other a gauge.
  void begin(std::string name, std::string help);
  void add(Labels labels, double value);
  void finish();

  // A family of one series.
  void single(std::string name, std::string help, double value, Labels labels = {});

  bool client_gone() const { return client_gone_; }

 private:
  const std::function<bool(std::string_view)>& sink_;
  std::vector<prometheus::MetricFamily> batch_{1};
  bool header_sent_ = false;
  bool client_gone_ = false;
};

}  // namespace pmuscope

#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "counting/ledger/snapshot.h"

namespace pmuscope {

enum class MetricType { kCounter, kGauge };

// The declaration of a metric family.
struct Metric {
  // If a family exists once for each event, this stands for the event in its name and help.
  static constexpr std::string_view kEvent = "<event>";

  std::string name;
  MetricType type = MetricType::kGauge;
  std::string help;

  // A series has its labels in the order of these four fields.
  bool per_cgroup = false;  // cgroup and workload; namespace, pod and container where known
  std::vector<std::string_view> labels;
  std::vector<std::string_view> optional_labels;  // left out where the value is empty
  bool with_pod_labels = false;                   // label_*, for the pod's labels that are exported

  bool is_per_event() const { return name.find(kEvent) != std::string::npos; }
  Metric for_event(std::string_view stem) const;

  // Every label that a series can have.
  std::vector<std::string_view> all_labels() const;
};

// Receives a scrape's series, one family after another. Each of Prometheus's formats implements the
// virtual functions. A family with no series is left out of the scrape.
class MetricWriter {
 public:
  // One value for each of the metric's `labels`, and then one for each of its `optional_labels`.
  using LabelValues = std::initializer_list<std::string_view>;

  virtual ~MetricWriter() = default;

  // Ends the previous family and starts this one.
  void begin(Metric metric);

  // These add a series to the family, and throw std::logic_error if its labels do not match the
  // declaration. `since` is a Unix time at which a counter was still 0; 0 means the exporter's
  // start.
  void add(LabelValues values, double value, double since = 0) {
    add_series(nullptr, values, value, since);
  }
  void add(const CgroupTotals& cgroup, LabelValues values, double value, double since = 0) {
    add_series(&cgroup, values, value, since);
  }

  // Writes a family that has one series.
  void single(const Metric& metric, double value, LabelValues values = {}) {
    begin(metric);
    add(values, value);
  }

  // Whether the scraper has disconnected, so that writing more is a waste.
  bool client_gone() const { return client_gone_; }

 protected:
  struct Label {
    std::string_view name;
    std::string_view value;
  };

  virtual void begin_family(const Metric& metric) = 0;
  virtual void write_series(const Metric& metric, std::span<const Label> labels, double value,
                            double since) = 0;

  bool client_gone_ = false;  // the format sets it when it cannot send

 private:
  void add_series(const CgroupTotals* cgroup, LabelValues values, double value, double since);

  Metric metric_;
  std::vector<Label> labels_;  // reused, so that a series allocates nothing
};

}  // namespace pmuscope

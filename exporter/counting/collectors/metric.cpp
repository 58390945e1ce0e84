#include "counting/collectors/metric.h"

#include <array>
#include <stdexcept>

namespace pmuscope {
namespace {

constexpr std::array<std::string_view, 5> kCgroupLabels = {"cgroup", "workload", "namespace", "pod",
                                                           "container"};
constexpr size_t kRequiredCgroupLabels = 2;  // only a container has the others

}  // namespace

Metric Metric::for_event(std::string_view stem) const {
  Metric metric = *this;
  for (std::string* text : {&metric.name, &metric.help}) {
    if (const size_t at = text->find(kEvent); at != std::string::npos)
      text->replace(at, kEvent.size(), stem);
  }
  return metric;
}

std::vector<std::string_view> Metric::all_labels() const {
  std::vector<std::string_view> all;
  if (per_cgroup) all.assign(kCgroupLabels.begin(), kCgroupLabels.end());
  all.insert(all.end(), labels.begin(), labels.end());
  all.insert(all.end(), optional_labels.begin(), optional_labels.end());
  if (with_pod_labels) all.emplace_back("label_*");
  return all;
}

void MetricWriter::begin(Metric metric) {
  metric_ = std::move(metric);
  begin_family(metric_);
}

void MetricWriter::add_series(const CgroupTotals* cgroup, LabelValues values, double value,
                              double since) {
  if (metric_.per_cgroup != (cgroup != nullptr) ||
      values.size() != metric_.labels.size() + metric_.optional_labels.size()) {
    throw std::logic_error("a series of " + metric_.name + " does not have its declared labels");
  }
  labels_.clear();
  const auto put = [this](std::string_view name, std::string_view text, bool is_required) {
    if (is_required || !text.empty()) labels_.push_back({name, text});
  };
  if (cgroup != nullptr) {
    const CgroupNames& names = *cgroup->names;
    const std::array<std::string_view, kCgroupLabels.size()> texts = {
        cgroup->path, names.workload, names.pod_namespace, names.pod, names.container};
    for (size_t i = 0; i < texts.size(); ++i)
      put(kCgroupLabels[i], texts[i], i < kRequiredCgroupLabels);
  }
  const std::string_view* next = values.begin();
  for (const std::string_view name : metric_.labels) put(name, *next++, true);
  for (const std::string_view name : metric_.optional_labels) put(name, *next++, false);
  if (cgroup != nullptr && metric_.with_pod_labels) {
    for (const auto& [name, text] : cgroup->names->pod_labels) put(name, text, false);
  }
  write_series(metric_, labels_, value, since);
}

}  // namespace pmuscope

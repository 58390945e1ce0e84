#include "metrics/family_writer.h"

#include <prometheus/text_serializer.h>

#include <sstream>

namespace pmuscope {

void FamilyWriter::begin(std::string name, std::string help) {
  finish();
  prometheus::MetricFamily& family = batch_.front();
  family.type =
      name.ends_with("_total") ? prometheus::MetricType::Counter : prometheus::MetricType::Gauge;
  family.name = std::move(name);
  family.help = std::move(help);
  header_sent_ = false;
}

void FamilyWriter::add(Labels labels, double value) {
  constexpr size_t kBatchSeries = 128;
  prometheus::ClientMetric& metric = batch_.front().metric.emplace_back();
  metric.label = std::move(labels);
  metric.counter.value = metric.gauge.value = value;
  if (batch_.front().metric.size() == kBatchSeries) finish();
}

void FamilyWriter::single(std::string name, std::string help, double value, Labels labels) {
  begin(std::move(name), std::move(help));
  add(std::move(labels), value);
}

void FamilyWriter::finish() {
  prometheus::MetricFamily& family = batch_.front();
  if (!family.metric.empty() && !client_gone_) {
    std::ostringstream stream;
    prometheus::TextSerializer().Serialize(stream, batch_);
    std::string_view text = stream.view();
    // The serialiser starts every batch with the family's HELP and TYPE lines.
    while (header_sent_ && text.starts_with('#')) text.remove_prefix(text.find('\n') + 1);
    header_sent_ = true;
    client_gone_ = !sink_(text);
  }
  family.metric.clear();
}

}  // namespace pmuscope

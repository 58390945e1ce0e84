#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <sstream>
#include <utility>

#include "server/metrics/formats.h"

namespace pmuscope {
namespace {

// Hands the series to prometheus-cpp's serialiser in batches.
class TextWriter final : public MetricWriter {
 public:
  explicit TextWriter(const ScrapeSink& sink) : sink_(sink) {}

  void flush() {
    prometheus::MetricFamily& family = batch_.front();
    family.metric.resize(std::exchange(series_, 0));
    if (family.metric.empty() || client_gone_) return;
    std::ostringstream stream;
    prometheus::TextSerializer().Serialize(stream, batch_);
    std::string_view text = stream.view();
    // The serialiser starts every batch with the family's HELP and TYPE lines.
    while (header_sent_ && text.starts_with('#')) text.remove_prefix(text.find('\n') + 1);
    header_sent_ = true;
    client_gone_ = !sink_(text);
  }

 private:
  static constexpr size_t kBatchSeries = 128;  // some tens of kilobytes of text

  void begin_family(const Metric& metric) override {
    flush();
    prometheus::MetricFamily& family = batch_.front();
    family.name = metric.name;
    family.help = metric.help;
    family.type = metric.type == MetricType::kCounter ? prometheus::MetricType::Counter
                                                      : prometheus::MetricType::Gauge;
    header_sent_ = false;
  }

  // Each batch overwrites the previous batch's strings, which saves allocating them again.
  void write_series(const Metric& /*metric*/, std::span<const Label> labels, double value,
                    double /*since*/) override {
    std::vector<prometheus::ClientMetric>& all = batch_.front().metric;
    if (series_ == all.size()) all.emplace_back();
    prometheus::ClientMetric& series = all[series_++];
    series.label.resize(labels.size());
    for (size_t i = 0; i < labels.size(); ++i) {
      series.label[i].name = labels[i].name;
      series.label[i].value = labels[i].value;
    }
    series.counter.value = series.gauge.value = value;
    if (series_ == kBatchSeries) flush();
  }

  const ScrapeSink& sink_;
  std::vector<prometheus::MetricFamily> batch_{1};
  size_t series_ = 0;  // how many of the batch's series are filled in
  bool header_sent_ = false;
};

}  // namespace

void write_text(const Families& families, const ScrapeSink& sink) {
  TextWriter out(sink);
  families(out);
  out.flush();
}

}  // namespace pmuscope

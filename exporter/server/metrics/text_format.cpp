#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <sstream>

#include "server/metrics/family_writer.h"

namespace pmuscope {
namespace {

class TextWriter final : public FamilyWriter {
 public:
  explicit TextWriter(const Sink& sink) : sink_(sink) {}

  void begin(std::string name, std::string help) override {
    flush();
    prometheus::MetricFamily& family = batch_.front();
    family.type =
        name.ends_with("_total") ? prometheus::MetricType::Counter : prometheus::MetricType::Gauge;
    family.name = std::move(name);
    family.help = std::move(help);
    header_sent_ = false;
  }

  void add_since(double, Labels labels, double value) override {
    constexpr size_t kBatchSeries = 128;
    prometheus::ClientMetric& metric = batch_.front().metric.emplace_back();
    metric.label = std::move(labels);
    metric.counter.value = metric.gauge.value = value;
    if (batch_.front().metric.size() == kBatchSeries) flush();
  }

  bool client_gone() const override { return client_gone_; }

  void flush() {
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

 private:
  const Sink& sink_;
  std::vector<prometheus::MetricFamily> batch_{1};
  bool header_sent_ = false;
  bool client_gone_ = false;
};

}  // namespace

void write_text(const Families& families, const FamilyWriter::Sink& sink) {
  TextWriter out(sink);
  families(out);
  out.flush();
}

}  // namespace pmuscope

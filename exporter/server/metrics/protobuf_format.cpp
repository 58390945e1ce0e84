// In Prometheus's protobuf format, each family is one MetricFamily message that follows its length.
// A large family would take megabytes to buffer, so a first pass only measures the lengths, and a
// second pass sends the families series by series.

#include <cmath>
#include <protozero/pbf_writer.hpp>
#include <utility>

#include "server/metrics/formats.h"

namespace pmuscope {
namespace {

using protozero::pbf_writer;

// The field numbers of io.prometheus.client's messages.
namespace field {
enum MetricFamily : uint32_t { kName = 1, kHelp = 2, kType = 3, kMetric = 4 };
enum Series : uint32_t { kLabel = 1, kGauge = 2, kCounter = 3 };  // the message Metric
enum LabelPair : uint32_t { kLabelName = 1, kLabelValue = 2 };
enum Counter : uint32_t { kValue = 1, kCreatedTimestamp = 3 };  // Gauge has kValue too
enum Timestamp : uint32_t { kSeconds = 1, kNanos = 2 };
}  // namespace field

enum WireType : int32_t { kCounterType = 0, kGaugeType = 1 };

// Turns what collectors write into the fields of MetricFamily messages.
class ProtobufEncoder : public MetricWriter {
 public:
  explicit ProtobufEncoder(double start) : start_(start) {}

 private:
  virtual void take(bool starts_family, std::string_view fields) = 0;

  void begin_family(const Metric& /*metric*/) final { has_series_ = false; }

  void write_series(const Metric& metric, std::span<const Label> labels, double value,
                    double since) final {
    if (client_gone()) return;
    const bool is_counter = metric.type == MetricType::kCounter;
    const bool is_first = !std::exchange(has_series_, true);
    bytes_.clear();
    pbf_writer family(bytes_);
    if (is_first) {
      family.add_string(field::kName, metric.name);
      family.add_string(field::kHelp, metric.help);
      family.add_enum(field::kType, is_counter ? kCounterType : kGaugeType);
    }
    {
      pbf_writer series(family, field::kMetric);
      for (const auto& label : labels) {
        pbf_writer pair(series, field::kLabel);
        pair.add_string(field::kLabelName, label.name.data(), label.name.size());
        pair.add_string(field::kLabelValue, label.value.data(), label.value.size());
      }
      pbf_writer sample(series, is_counter ? field::kCounter : field::kGauge);
      sample.add_double(field::kValue, value);
      if (is_counter) add_start(sample, since > 0 ? since : start_);
    }
    take(is_first, bytes_);
  }

  static void add_start(pbf_writer& counter, double unix_seconds) {
    if (unix_seconds <= 0) return;
    const double seconds = std::floor(unix_seconds);
    pbf_writer timestamp(counter, field::kCreatedTimestamp);
    timestamp.add_int64(field::kSeconds, static_cast<int64_t>(seconds));
    timestamp.add_int32(field::kNanos, static_cast<int32_t>((unix_seconds - seconds) * 1e9));
  }

  double start_;
  bool has_series_ = false;
  std::string bytes_;
};

class FamilyMeasurer final : public ProtobufEncoder {
 public:
  using ProtobufEncoder::ProtobufEncoder;

  bool client_gone() const override { return false; }
  const std::vector<size_t>& sizes() const { return sizes_; }

 private:
  void take(bool starts_family, std::string_view fields) override {
    if (starts_family) sizes_.push_back(0);
    sizes_.back() += fields.size();
  }

  std::vector<size_t> sizes_;
};

class FamilySender final : public ProtobufEncoder {
 public:
  FamilySender(double start, const std::vector<size_t>& sizes, const ScrapeSink& sink)
      : ProtobufEncoder(start), sizes_(sizes), sink_(sink) {}

  bool client_gone() const override { return client_gone_; }

  void flush() {
    if (!client_gone_ && !piece_.empty()) client_gone_ = !sink_(piece_);
    piece_.clear();
  }

 private:
  void take(bool starts_family, std::string_view fields) override {
    constexpr size_t kPieceBytes = 16 << 10;
    if (starts_family) protozero::add_varint_to_buffer(&piece_, sizes_.at(families_++));
    piece_ += fields;
    if (piece_.size() >= kPieceBytes) flush();
  }

  const std::vector<size_t>& sizes_;
  const ScrapeSink& sink_;
  size_t families_ = 0;
  std::string piece_;
  bool client_gone_ = false;
};

}  // namespace

void write_protobuf(const Families& families, double start, const ScrapeSink& sink) {
  FamilyMeasurer measurer(start);
  families(measurer);
  FamilySender sender(start, measurer.sizes(), sink);
  families(sender);
  sender.flush();
}

}  // namespace pmuscope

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
class ProtobufEncoder final : public MetricWriter {
 public:
  // Takes the fields of one series, and returns false if the client has gone. The first series of a
  // family comes with the family's own fields.
  using Take = std::function<bool(bool starts_family, std::string_view fields)>;

  ProtobufEncoder(double start, Take take) : start_(start), take_(std::move(take)) {}

 private:
  void begin_family(const Metric& /*metric*/) override { has_series_ = false; }

  void write_series(const Metric& metric, std::span<const Label> labels, double value,
                    double since) override {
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
    client_gone_ = !take_(is_first, bytes_);
  }

  static void add_start(pbf_writer& counter, double unix_seconds) {
    if (unix_seconds <= 0) return;
    const double seconds = std::floor(unix_seconds);
    pbf_writer timestamp(counter, field::kCreatedTimestamp);
    timestamp.add_int64(field::kSeconds, static_cast<int64_t>(seconds));
    timestamp.add_int32(field::kNanos, static_cast<int32_t>((unix_seconds - seconds) * 1e9));
  }

  double start_;
  Take take_;
  bool has_series_ = false;
  std::string bytes_;
};

}  // namespace

void write_protobuf(const Families& families, double start, const ScrapeSink& sink) {
  // The first pass measures each family.
  std::vector<size_t> sizes;
  ProtobufEncoder measurer(start, [&](bool starts_family, std::string_view fields) {
    if (starts_family) sizes.push_back(0);
    sizes.back() += fields.size();
    return true;
  });
  families(measurer);

  // The second pass sends each family after its length.
  constexpr size_t kPieceBytes = 16 << 10;
  size_t next_family = 0;
  std::string piece;
  ProtobufEncoder sender(start, [&](bool starts_family, std::string_view fields) {
    if (starts_family) protozero::add_varint_to_buffer(&piece, sizes.at(next_family++));
    piece += fields;
    if (piece.size() < kPieceBytes) return true;
    const bool was_sent = sink(piece);
    piece.clear();
    return was_sent;
  });
  families(sender);
  if (!piece.empty()) sink(piece);
}

}  // namespace pmuscope

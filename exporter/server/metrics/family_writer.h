#pragma once

#include <prometheus/client_metric.h>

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
  using Sink = std::function<bool(std::string_view)>;

  virtual ~FamilyWriter() = default;

  // Ends the family before. A name that ends in _total is a counter, any other a gauge.
  virtual void begin(std::string name, std::string help) = 0;

  // `since` is a Unix time at which a counter was still 0, or 0 if none is known.
  virtual void add_since(double since, Labels labels, double value) = 0;
  void add(Labels labels, double value) { add_since(0, std::move(labels), value); }

  // A family of one series.
  void single(std::string name, std::string help, double value, Labels labels = {}) {
    begin(std::move(name), std::move(help));
    add(std::move(labels), value);
  }

  virtual bool client_gone() const = 0;
};

// Writes every family of a scrape. It may be called twice, and must write the same each time.
using Families = std::function<void(FamilyWriter&)>;

// Prometheus's two formats, until the sink returns false. Only protobuf has start timestamps; a
// counter without one of its own gets `start`.
void write_text(const Families& families, const FamilyWriter::Sink& sink);
void write_protobuf(const Families& families, double start, const FamilyWriter::Sink& sink);

}  // namespace pmuscope

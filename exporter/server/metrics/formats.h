#pragma once

#include <functional>
#include <string_view>

#include "counting/collectors/metric.h"

namespace pmuscope {

// Takes the next piece of a scrape, and returns false if the client has gone.
using ScrapeSink = std::function<bool(std::string_view)>;

// Writes every family of a scrape. It may be called twice, and must write the same each time.
using Families = std::function<void(MetricWriter&)>;

// Prometheus's two formats. Both send a few series at a time, so that memory does not grow with the
// number of series. Only protobuf has start timestamps; a counter without its own gets `start`.
void write_text(const Families& families, const ScrapeSink& sink);
void write_protobuf(const Families& families, double start, const ScrapeSink& sink);

}  // namespace pmuscope

#include "server/http/negotiation.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>

#include "base/text.h"

namespace pmuscope {
namespace {

// A weight that is no number from 0 to 1 is 0.
double weight_of(const std::vector<std::string_view>& parameters) {
  for (const std::string_view parameter : parameters) {
    if (!parameter.starts_with("q=")) continue;
    double weight = 0;
    std::from_chars(parameter.data() + 2, parameter.data() + parameter.size(), weight);
    return weight >= 0 && weight <= 1 ? weight : 0;
  }
  return 1;
}

}  // namespace

bool prefers_protobuf(std::string_view accept) {
  std::string header = lower_case(accept);
  std::erase_if(header, [](char c) { return c == ' ' || c == '\t' || c == '"'; });
  double protobuf = 0;
  double wildcard = 0;
  std::optional<double> text;
  for (const std::string_view range : split(header, ',')) {
    const std::vector<std::string_view> parts = split(range, ';');
    const auto has = [&](std::string_view part) { return std::ranges::count(parts, part) > 0; };
    if (has("application/vnd.google.protobuf") && has("proto=io.prometheus.client.metricfamily") &&
        has("encoding=delimited")) {
      protobuf = std::max(protobuf, weight_of(parts));
    } else if (has("text/plain")) {
      text = std::max(text.value_or(0), weight_of(parts));
    } else if (has("text/*") || has("*/*")) {
      wildcard = std::max(wildcard, weight_of(parts));
    }
  }
  return protobuf > 0 && protobuf >= text.value_or(wildcard);
}

}  // namespace pmuscope

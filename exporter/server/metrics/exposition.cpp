#include "server/metrics/exposition.h"

#include <fmt/core.h>

#include "base/error.h"

namespace pmuscope {
namespace {

// OpenMetrics leaves _total out of a counter's family name, so "x" and "x_total" clash too.
std::string_view family_name(std::string_view name) {
  constexpr std::string_view kSuffix = "_total";
  return name.ends_with(kSuffix) ? name.substr(0, name.size() - kSuffix.size()) : name;
}

}  // namespace

Collectors all_collectors(ReadProfile read_profile, std::function<OwnProcess()> read_process) {
  ProfileCollectors profile = profile_collectors(std::move(read_profile));
  Collectors all = registered_collectors(std::move(profile.functions));
  all.push_back(std::move(profile.health));
  all.push_back(own_process_collector(std::move(read_process)));
  return all;
}

void check_metric_names(const Plan& plan) {
  const Collectors collectors = all_collectors();
  std::vector<const Metric*> per_event;
  std::map<std::string_view, std::string_view> built_in;  // from family name to metric name
  for (const auto& collector : collectors) {
    for (const Metric& metric : collector->metrics()) {
      if (metric.is_per_event()) per_event.push_back(&metric);
      built_in[family_name(metric.name)] = metric.name;
    }
  }
  const auto check = [&](const auto& event) {
    for (const Metric* metric : per_event) {
      const auto taken = built_in.find(family_name(metric->for_event(event.stem).name));
      if (taken == built_in.end()) continue;
      throw UsageError(fmt::format(
          "the event '{}' cannot be called '{}': its metric would clash with pmuscope's own {}; "
          "choose another name with name=, as in EVENT/name=my_event/",
          event.name, event.stem, taken->second));
    }
  };
  for (const PlannedEvent& event : plan.events) check(event);
  // An event that this host lacks is refused too, so that a list is valid on all hosts or on none.
  for (const MissingEvent& event : plan.missing) check(event);
}

std::shared_ptr<const Collection> MetricsRegistry::collect() {
  const Time arrival = Clock::now();
  const std::scoped_lock lock(mutex_);
  // A collection that began while this call waited for the lock is recent enough.
  if (auto latest = latest_.lock(); latest && latest->report->time >= arrival) return latest;

  const auto collection = std::make_shared<Collection>(Collection{node_, read_report_()});
  for (const auto& collector : collectors_) collector->gather_into(*collection);
  collection->duration = Clock::now() - collection->report->time;
  latest_ = collection;
  return collection;
}

void MetricsRegistry::write(const Collection& collection, Format format,
                            const ScrapeSink& sink) const {
  const Families families = [&](MetricWriter& out) {
    for (const auto& collector : collectors_) {
      if (!out.client_gone()) collector->write(collection, out);
    }
  };
  if (format == Format::kText) {
    write_text(families, sink);
  } else {
    write_protobuf(families, process_start_seconds(), sink);
  }
}

}  // namespace pmuscope

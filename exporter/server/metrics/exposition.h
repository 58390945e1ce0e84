#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "profiling/continuous/profile_metrics.h"
#include "server/metrics/formats.h"
#include "server/metrics/own_process.h"

namespace pmuscope {

// Every collector that `serve` has.
Collectors all_collectors(ReadProfile read_profile = {},
                          std::function<OwnProcess()> read_process = read_own_process);

// Throws UsageError if an event of the plan would give its metrics the name of another metric.
void check_metric_names(const Plan& plan);

// Runs the collectors for each scrape. Any thread may call it.
class MetricsRegistry {
 public:
  enum class Format { kText, kProtobuf };

  // `read_report` gives the counts up to the moment of its call.
  MetricsRegistry(NodeFacts node, Collectors collectors,
                  std::function<std::shared_ptr<const Report>()> read_report)
      : node_(std::move(node)),
        collectors_(std::move(collectors)),
        read_report_(std::move(read_report)) {}

  // Collects everything up to the moment of the call. Calls that arrive together share the result.
  std::shared_ptr<const Collection> collect();

  // Sends a collection piece by piece, until the sink returns false.
  void write(const Collection& collection, Format format, const ScrapeSink& sink) const;

 private:
  NodeFacts node_;
  Collectors collectors_;
  std::function<std::shared_ptr<const Report>()> read_report_;
  std::mutex mutex_;
  std::weak_ptr<const Collection> latest_;
};

}  // namespace pmuscope

#pragma once

#include <any>
#include <list>
#include <map>
#include <memory>

#include "base/duration.h"
#include "base/file.h"
#include "counting/collectors/metric.h"
#include "counting/ledger/report.h"
#include "events/plan/plan.h"
#include "workloads/cgroups/hierarchy.h"

namespace pmuscope {

class Collector;

// What stays the same while the exporter runs.
struct NodeFacts {
  Plan plan;
  HostPaths paths;
  Hierarchy hierarchy;
  std::string version;  // of pmuscope
  std::string kernel;
};

// All that one scrape shows. Scrapes that arrive together share a collection.
struct Collection {
  const NodeFacts& node;
  std::shared_ptr<const Report> report;
  Duration duration{};  // how long collecting took
  std::map<const Collector*, std::any> gathered;
};

// A collector exports the metrics of one feature. Each has a folder here and a line in
// registry.cpp. Its constructor only declares metrics, because `check` and the manual need just
// those.
class Collector {
 public:
  using enum MetricType;

  virtual ~Collector() = default;

  const std::list<Metric>& metrics() const { return metrics_; }

  // Writes the series. Several threads may call this at once, and the protobuf format calls it
  // twice for one scrape, so what it writes must depend on the collection alone.
  virtual void write(const Collection& collection, MetricWriter& out) const = 0;

  // GatheringCollector implements this.
  virtual void gather_into(Collection& /*collection*/) {}

 protected:
  const Metric& declare(Metric metric) { return metrics_.emplace_back(std::move(metric)); }

 private:
  std::list<Metric> metrics_;
};

// A collector that needs data of its own, beyond the counts in the report.
template <typename Data>
class GatheringCollector : public Collector {
 public:
  // What gather() returned for this collection.
  const Data& gathered(const Collection& collection) const {
    return std::any_cast<const Data&>(collection.gathered.at(this));
  }

 private:
  // Runs once for each collection, on one thread at a time. It may read slow files, because
  // counting goes on meanwhile.
  virtual Data gather(const Collection& collection) = 0;

  void gather_into(Collection& collection) final { collection.gathered[this] = gather(collection); }
};

// The `since` of a counter that the kernel has kept since boot. Every call gives the same value.
inline double unix_seconds_at_boot() {
  static const double boot = unix_seconds_at(Time());
  return boot;
}

// In the order of a scrape.
using Collectors = std::vector<std::unique_ptr<Collector>>;

// The collectors in the folders here. `more_counts` is placed after those that export event counts.
Collectors registered_collectors(std::unique_ptr<Collector> more_counts);

}  // namespace pmuscope

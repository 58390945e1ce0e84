#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "base/duration.h"
#include "counting/ledger/snapshot.h"
#include "profiling/stack/profile.h"
#include "profiling/store/function_totals.h"

namespace pmuscope {

// Makes the per-function counters. It splits the growth of each cgroup's exact counts among the
// cgroup's own functions, in the proportions of its recent samples. No part ever falls, and the
// parts together grow by exactly as much as the count.
class FunctionSeries {
 public:
  // `events` are the profiled events, as indexes into Plan::events.
  FunctionSeries(std::vector<size_t> events, size_t most_series);

  // Takes a profile by function.
  void add(const std::string& cgroup, const Profile& batch, Time now);

  // Distributes the growth since the last snapshot. Call it with each snapshot, in order.
  ProfileTotals update(const Snapshot& snapshot, Time now);

 private:
  using Function = std::pair<std::string, std::string>;  // its name and source

  // A sum of samples that decays over time.
  struct DecayingSum {
    double weight = 0;
    double samples = 0;
    Time large_since{};  // zero unless the function's share is large
  };
  // One cgroup's recent samples of one event. Older samples count for less.
  struct Recent {
    std::map<Function, DecayingSum> functions;
    DecayingSum all;
    double attributable = 0;  // how many more events these samples may attribute to functions
    Time added_at{};

    double share(const Function& function) const;
  };

  struct Series {
    double total = 0;
    double since = 0;
    Time began{};
    Time mattered_at{};  // when the function last had a share that keeps its series alive
  };
  // How one cgroup's count of one event is divided.
  struct Split {
    std::map<Function, Series> series;
    double other = 0;
    double counted = 0;
    double since = 0;  // the same as the count's start time
    uint64_t serial = 0;
  };
  // The event, the cgroup's path, and its other labels.
  using SplitKey =
      std::tuple<size_t, std::string, std::string, std::string, std::string, std::string>;

  // One count in the current snapshot.
  struct Active {
    size_t event = 0;
    size_t cgroup = 0;
    Split* split = nullptr;
    Recent* recent = nullptr;  // null if there are no samples
    double growth = 0;
  };
  // A function's claim to one of the limited number of series.
  struct Claim {
    double score = 0;
    const Active* of = nullptr;
    Function function;
    bool has_risen = false;  // the function's share has recently become large
  };

  void decay(Recent& recent, Time now) const;
  std::vector<Active> find_growth(const Snapshot& snapshot);
  void gather_claims(const Active& active, Time now, std::vector<Claim>& wanting,
                     std::vector<Claim>& holding) const;
  void admit(const std::vector<Active>& all, Time now);
  static void distribute(const Active& active);

  std::vector<size_t> events_;
  size_t most_series_;
  std::map<std::pair<size_t, std::string>, Recent> recent_;  // by event and cgroup
  std::map<SplitKey, Split> splits_;
  Duration half_life_;
  Time updated_at_{};
  Time swept_at_{};
  uint64_t overflows_ = 0;
};

}  // namespace pmuscope

#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "base/duration.h"
#include "counting/ledger/snapshot.h"
#include "profiling/stack/labelled_stacks.h"
#include "profiling/store/function_totals.h"

namespace pmuscope {

// Splits each cgroup's exact counts among its own functions, in the proportions of its recent
// samples. The parts never fall, and grow together by as much as the count does.
class FunctionSeries {
 public:
  // `events` are the profiled ones, as indexes into Plan::events.
  FunctionSeries(std::vector<size_t> events, size_t most_series);

  void add(const std::string& cgroup, const LabelledStacks& batch, Time now);

  // Call it with each snapshot, in order.
  ProfileTotals settle(const Snapshot& snapshot, Time now);

 private:
  using Function = std::pair<std::string, std::string>;  // its name and source

  struct Evidence {
    double weight = 0;
    double samples = 0;
    Time large_since{};  // zero unless its share is large
  };
  // One cgroup's recent samples of one event. Older ones count for less.
  struct Recent {
    std::map<Function, Evidence> functions;
    Evidence all;
    double credit = 0;  // so many events may still be given to functions on this evidence
    Time added_at{};

    double share(const Function& function) const;
  };

  struct Series {
    double total = 0;
    double since = 0;
    Time began{};
    Time mattered_at{};
  };
  // One count of one cgroup.
  struct Split {
    std::map<Function, Series> series;
    double other = 0;
    double counted = 0;
    double since = 0;  // as the count's
    uint64_t serial = 0;
  };
  // The event, the cgroup's path, and its other labels.
  using SplitKey =
      std::tuple<size_t, std::string, std::string, std::string, std::string, std::string>;

  struct Active {
    size_t event = 0;
    size_t cgroup = 0;
    Split* split = nullptr;
    Recent* recent = nullptr;  // null if there are no samples
    double growth = 0;
  };
  struct Claim {
    double score = 0;
    const Active* of = nullptr;
    Function function;
    bool has_risen = false;
  };

  void fade(Recent& recent, Time now) const;
  std::vector<Active> find_growth(const Snapshot& snapshot);
  void gather_claims(const Active& active, Time now, std::vector<Claim>& wanting,
                     std::vector<Claim>& holding) const;
  void admit(const std::vector<Active>& all, Time now);
  static void share_out(const Active& active);

  std::vector<size_t> events_;
  size_t most_series_;
  std::map<std::pair<size_t, std::string>, Recent> recent_;  // by event and cgroup
  std::map<SplitKey, Split> splits_;
  Duration half_life_;
  Time settled_at_{};
  Time swept_at_{};
  uint64_t overflows_ = 0;
};

}  // namespace pmuscope

#pragma once

#include <string_view>
#include <unordered_map>

#include "cli/results/result.h"

namespace pmuscope {

// Finds events by stem in constant time, for a caller that looks up every event. The result must
// outlive the index.
class EventIndex {
 public:
  explicit EventIndex(const StatResult& result) {
    for (const EventCount& event : result.events) events_.emplace(event.stem, &event);
  }

  const EventCount* find(std::string_view stem) const {
    const auto found = events_.find(stem);
    return found == events_.end() ? nullptr : found->second;
  }

 private:
  std::unordered_map<std::string_view, const EventCount*> events_;
};

}  // namespace pmuscope

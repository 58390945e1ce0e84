#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "events/names/machine.h"

// Which of a CPU's events are the terms of events/plan/topdown.h.
namespace pmuscope {

constexpr std::string_view kTopdownPreset = "topdown";

struct TopdownTerm {
  std::string_view term;
  std::string_view event;  // as perf lists it
  double slots = 1;        // how many slots one count of the event stands for
};

struct TopdownTerms {
  const Pmu* pmu = nullptr;  // of a hybrid CPU, the performance core's
  std::vector<TopdownTerm> terms;
  std::string advice;  // set if there are no terms
};

TopdownTerms topdown_terms(const Machine& machine);

}  // namespace pmuscope

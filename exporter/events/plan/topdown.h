#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

// Level 1 of the top-down method: how a core's issue slots were used. Each CPU counts some of the
// terms below, all in slots. The terms that are present select the formula, so a saved result needs
// only its counts. dashboards/source/rules/topdown.ts has the same formulas.
namespace pmuscope {

// The terms' event names. An "excess" is subtracted from its term, and an "extra" is added.
constexpr std::string_view kAllSlots = "slots-all";
constexpr std::string_view kRetiredSlots = "slots-retired";
constexpr std::string_view kIssuedSlots = "slots-issued";
constexpr std::string_view kWastedSlots = "slots-wasted";  // other than by issued operations
constexpr std::string_view kFrontendSlots = "slots-frontend";
constexpr std::string_view kFrontendExcess = "slots-frontend-excess";  // really bad speculation
constexpr std::string_view kBackendSlots = "slots-backend";
constexpr std::string_view kBackendExcess = "slots-backend-excess";  // really bad speculation
constexpr std::string_view kBackendExtra = "slots-backend-extra";    // missed by slots-backend
constexpr std::string_view kStalledSlots = "slots-stalled";
constexpr std::string_view kStalledExcess = "slots-stalled-excess";  // also in slots-frontend

inline constexpr std::array kTopdownTerms = {
    kAllSlots,     kRetiredSlots,  kIssuedSlots,  kWastedSlots,  kFrontendSlots, kFrontendExcess,
    kBackendSlots, kBackendExcess, kBackendExtra, kStalledSlots, kStalledExcess};

struct TopdownShare {
  std::string_view key;
  std::string_view title;
};

constexpr std::array<TopdownShare, 4> kTopdownShares = {
    {{"retiring_share", "retiring"},
     {"bad_speculation_share", "bad speculation"},
     {"frontend_bound_share", "frontend bound"},
     {"backend_bound_share", "backend bound"}}};

// In the order of kTopdownShares. `count_of` gives a term's count by its stem, if it was counted.
std::optional<std::array<double, 4>> topdown_shares(
    const std::function<std::optional<double>(const std::string& stem)>& count_of);

}  // namespace pmuscope

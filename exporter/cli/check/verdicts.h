#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/check/agreement.h"
#include "events/plan/plan.h"

// What `check --verify` says of the events that it has judged.
namespace pmuscope {

struct VerifiedEvent {
  PlannedEvent event;  // of the engine's plan
  Agreement agreement;
};

// One CPU's table.
std::string format_verified(const std::vector<VerifiedEvent>& rows, int cpu);

// Keeps each event's worst outcome on any core type.
class Verdicts {
 public:
  // Records that the event must be compared on at least one core type.
  void expect(const std::string& name) { outcomes_.try_emplace(name); }
  void add(const VerifiedEvent& verified);

  // Throws Error unless every event was compared and agrees.
  void require_agreement() const;

 private:
  std::map<std::string, std::optional<Agreement::Outcome>> outcomes_;  // by name
};

}  // namespace pmuscope

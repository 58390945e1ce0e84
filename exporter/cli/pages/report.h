#pragma once

#include <optional>
#include <string>

#include "cli/pages/findings.h"
#include "cli/pages/trial.h"

namespace pmuscope {

// For a terminal. It fits a screen, however many mappings there are.
std::string format_pages(const PagesReport& report);

std::string format_trial(const CollapseTrial& trial);

std::string pages_to_json(const PagesReport& report, const std::optional<CollapseTrial>& trial);

}  // namespace pmuscope

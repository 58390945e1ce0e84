#pragma once

#include <optional>
#include <string>

#include "cli/pages/experiment.h"
#include "cli/pages/regions.h"

namespace pmuscope {

// Formats the report for a terminal. The text fits one screen, however many mappings there are.
std::string format_pages(const PagesReport& report);

std::string format_experiment(const CollapseExperiment& experiment);

std::string pages_to_json(const PagesReport& report,
                          const std::optional<CollapseExperiment>& experiment);

}  // namespace pmuscope

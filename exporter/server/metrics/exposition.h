#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "counting/ledger/report.h"
#include "events/plan/plan.h"
#include "server/metrics/own_process.h"

namespace pmuscope {

struct NodeFacts {
  std::string version;
  std::string kernel;
  std::string cgroup_mode;
};

enum class Format { kText, kProtobuf };

// Writes one of Prometheus's formats piece by piece, until the sink returns false.
void write_exposition(const NodeFacts& node, const Plan& plan, const Report& report,
                      const OwnProcess& process, const std::function<bool(std::string_view)>& sink,
                      Format format = Format::kText);

}  // namespace pmuscope

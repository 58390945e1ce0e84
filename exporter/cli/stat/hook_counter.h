#pragma once

#include <memory>
#include <string>

#include "cli/stat/span_counter.h"
#include "counting/engine/engine.h"

namespace pmuscope {

// Counts one target exactly, with the exporter's hooks. So it also has the events that perf lacks.
class HookCounter : public SpanCounter {
 public:
  // Throws Error.
  HookCounter(Host host, const std::string& events, const TaskFilter& target);

  Time mark(bool wanted) override;
  StatResult take() override;

 private:
  Engine engine_;
  bool follows_cgroup_;
  std::shared_ptr<const Report> last_;
  Totals totals_;
  bool has_warned_ = false;
};

}  // namespace pmuscope

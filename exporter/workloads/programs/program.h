#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/pattern.h"
#include "workloads/programs/interpreter.h"
#include "workloads/programs/program_rule.h"

namespace pmuscope {

// Decides the `program` and `thread` labels.
class ProgramNamer {
 public:
  static constexpr size_t kMaxNameBytes = 128;  // the name is a label of every series
  static constexpr size_t kMaxRules = 64;       // a command line may be matched against them all

  enum class Mode { kOn, kRulesOnly, kOff };

  // These throw UsageError.
  void set_rules(const std::vector<std::string_view>& rules);
  void set_threads(const std::string& regex);  // empty for none

  // The processes whose command lines must be read. Empty if no program labels are wanted.
  std::vector<InterpreterName> interpreters() const;

  // The program that a command line runs, as valid UTF-8; empty if unknown. A zero byte ends each
  // argument, but the line may be truncated, or overwritten by its process.
  std::string program_of(std::string_view command_line) const;

  bool splits_threads() const { return threads_.has_value(); }
  bool splits_threads_of(const std::string& comm, const std::string& program) const;

  Mode mode = Mode::kOn;

 private:
  std::vector<ProgramRule> rules_;
  std::optional<Pattern> threads_;
};

// A thread's name without the numbers at its end, as valid UTF-8.
std::string folded_thread_name(std::string_view name);

}  // namespace pmuscope

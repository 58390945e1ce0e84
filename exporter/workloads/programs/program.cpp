#include "workloads/programs/program.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"
#include "workloads/programs/program_parser.h"
#include "workloads/programs/program_syntax.h"

namespace pmuscope {
namespace {

std::string as_program_label(std::string_view name) {
  constexpr size_t kMost = ProgramNamer::kMaxNameBytes;
  std::string label = valid_utf8(name.substr(0, 2 * kMost));
  if (label.size() <= kMost) return label;
  size_t end = kMost;
  while ((static_cast<unsigned char>(label[end]) & 0xc0) == 0x80) --end;  // within a character
  return label.substr(0, end);
}

}  // namespace

void ProgramNamer::set_rules(const std::vector<std::string_view>& rules) {
  if (rules.size() > kMaxRules) {
    throw UsageError(fmt::format("there are over {} rules; join some with a capture", kMaxRules));
  }
  rules_.clear();
  for (const std::string_view rule : rules) rules_.emplace_back(std::string(rule));
}

void ProgramNamer::set_threads(const std::string& regex) {
  threads_.reset();
  if (!regex.empty()) threads_.emplace(regex, Pattern::BracketEscapes::kAllowed);
}

std::vector<InterpreterName> ProgramNamer::interpreters() const {
  if (mode == Mode::kOff) return {};
  if (!rules_.empty()) return {InterpreterName{}};  // the empty prefix matches every name
  if (mode == Mode::kRulesOnly) return {};
  // Some versions of Node take this name once they run, and may be older than the exporter.
  std::vector<InterpreterName> names = {{"MainThread", true}};
  for (const InterpreterSyntax& syntax : interpreter_syntaxes()) {
    for (const std::string_view name : split(syntax.names, ' ')) {
      names.push_back({std::string(name), syntax.versions.empty(), syntax.runs_text_after_c});
    }
  }
  return names;
}

std::string ProgramNamer::program_of(std::string_view command_line) const {
  if (mode == Mode::kOff) return {};
  const std::vector<std::string_view> arguments = arguments_of(command_line);
  if (!rules_.empty()) {
    // A process that rewrites its title may leave no zero byte.
    const std::string text =
        ProgramRule::text_of(arguments.empty() ? std::vector{command_line} : arguments);
    for (const ProgramRule& rule : rules_) {
      if (const auto name = rule.name_for(text)) return as_program_label(*name);
    }
  }
  return mode == Mode::kOn ? as_program_label(interpreted_program(arguments)) : std::string();
}

bool ProgramNamer::splits_threads_of(const std::string& comm, const std::string& program) const {
  return threads_ &&
         (threads_->found_in(comm) || (!program.empty() && threads_->found_in(program)));
}

std::string folded_thread_name(std::string_view name) {
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789 #-_:./") + 1);
  // An empty label would be no label.
  return stem.empty() ? "(unnamed)" : valid_utf8(stem);
}

}  // namespace pmuscope

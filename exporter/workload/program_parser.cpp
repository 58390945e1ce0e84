#include "workload/program_parser.h"

#include <algorithm>
#include <optional>

#include "workload/program_syntax.h"

namespace pmuscope {
namespace {

using Arguments = std::span<const std::string_view>;

bool holds(std::string_view text, auto part) { return text.find(part) != text.npos; }

bool any_listed(std::string_view list, const auto& test) {
  while (!list.empty()) {
    const std::string_view entry = list.substr(0, list.find(' '));
    if (test(entry)) return true;
    list.remove_prefix(std::min(entry.size() + 1, list.size()));
  }
  return false;
}

bool is_listed(std::string_view word, std::string_view list) {
  return any_listed(list, [&](std::string_view entry) { return entry == word; });
}

std::string_view file_name_of(std::string_view path) {
  path = path.substr(0, path.find_last_not_of('/') + 1);
  return path.substr(path.rfind('/') + 1);
}

const InterpreterSyntax* syntax_of(std::string_view executable) {
  const std::string_view name = file_name_of(executable);
  // A process that has rewritten its title has the rest of it here.
  if (holds(name, ' ')) return nullptr;
  const std::string_view stem = name.substr(0, name.find_first_of("0123456789"));
  for (const InterpreterSyntax& syntax : interpreter_syntaxes()) {
    if (is_listed(syntax.has_versions ? stem : name, syntax.names)) return &syntax;
  }
  return nullptr;
}

// Code, a URL or an assignment that is given where the script belongs must not pass for one.
bool looks_like_name(std::string_view name) {
  const auto is_usual = [](unsigned char c) {
    return c >= 0x80 || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') ||
           (c >= 'A' && c <= 'Z') || holds("._-+$/", static_cast<char>(c));
  };
  return name.find_first_not_of('.') != name.npos && !name.starts_with('-') &&
         std::ranges::all_of(name, is_usual);
}

// Reads options up to the program.
class OptionReader {
 public:
  OptionReader(const InterpreterSyntax& syntax, Arguments rest) : syntax_(syntax), rest_(rest) {}

  std::string_view program() {
    for (;;) {
      if (const Verdict verdict = read(next())) return *verdict;
    }
  }

 private:
  // The program, which is empty if there is none; nothing while the search goes on.
  using Verdict = std::optional<std::string_view>;
  static constexpr std::string_view kNone{};

  std::string_view next() {
    if (rest_.empty()) return {};
    const std::string_view word = rest_.front();
    rest_ = rest_.subspan(1);
    return word;
  }

  Verdict read(std::string_view word) {
    if (word == "--") return syntax_.script_follows_dashes ? script(next()) : kNone;
    const WordOptions& words = syntax_.words;
    if (is_listed(word, words.plain) ||
        any_listed(words.prefixes, [&](auto prefix) { return word.starts_with(prefix); })) {
      return std::nullopt;
    }
    if (!word.starts_with('-') && !(syntax_.plus_is_option && word.starts_with('+'))) {
      return script(word);
    }

    const bool is_long = word.starts_with("--");
    const std::string_view name = is_long ? word.substr(0, word.find('=')) : word;
    const bool has_value = name.size() < word.size();
    if (is_listed(name, words.inline_code)) return kNone;
    if (is_listed(name, words.valued)) return has_value ? std::nullopt : skip_value();
    if (is_listed(name, words.module)) {
      const std::string_view module = has_value ? word.substr(name.size() + 1) : next();
      return looks_like_name(module) ? module : kNone;
    }
    if (has_value && words.skips_assignments) return std::nullopt;
    return is_long || word.size() == 1 ? kNone : read_letters(word.substr(1));
  }

  Verdict read_letters(std::string_view word) {
    const LetterOptions& letters = syntax_.letters;
    const size_t at = word.find_first_not_of(letters.plain);
    if (at == word.npos) return std::nullopt;
    const char letter = word[at];
    const std::string_view value = word.substr(at + 1);
    if (holds(letters.program, letter)) return script(value.empty() ? next() : value);
    // Perl reads more options after a space, as a #! line gives them in one word.
    if (holds(value, " -")) return kNone;
    if (holds(letters.attached, letter)) return std::nullopt;
    if (holds(letters.valued, letter)) return value.empty() ? skip_value() : std::nullopt;
    return holds(letters.next_valued, letter) && value.empty() ? skip_value() : kNone;
  }

  // Interpreters differ on whether an option in the place of a value is one.
  Verdict skip_value() { return next().starts_with('-') ? Verdict(kNone) : std::nullopt; }

  std::string_view script(std::string_view path) const {
    const bool is_stream =
        path.starts_with("/dev/fd/") || path.starts_with("/proc/") || path == "/dev/stdin";
    const std::string_view name = file_name_of(path);
    const bool has_suffix =
        syntax_.suffixes.empty() ||
        any_listed(syntax_.suffixes, [&](auto suffix) { return name.ends_with(suffix); });
    const bool is_no_path = path.starts_with('@') || path.find_first_of(":=") != path.npos;
    return !is_stream && !is_no_path && has_suffix && looks_like_name(name) ? name : kNone;
  }

  const InterpreterSyntax& syntax_;
  Arguments rest_;
};

// As in `#!/usr/bin/env python3`. With options, the interpreter's own exec tells.
Arguments without_env(Arguments arguments) {
  if (arguments.empty() || file_name_of(arguments.front()) != "env") return arguments;
  const auto command = std::ranges::find_if(arguments.subspan(1), [](std::string_view word) {
    return word.starts_with('-') || !holds(word, '=');
  });
  if (command == arguments.end() || command->starts_with('-')) return {};
  return {command, arguments.end()};
}

}  // namespace

std::vector<std::string_view> arguments_of(std::string_view command_line) {
  std::vector<std::string_view> arguments;
  while (arguments.size() < kMaxArguments) {
    const size_t end = command_line.find('\0');
    if (end == command_line.npos) break;
    arguments.push_back(command_line.substr(0, end));
    command_line.remove_prefix(end + 1);
  }
  return arguments;
}

std::string_view interpreted_program(Arguments arguments) {
  arguments = without_env(arguments);
  const InterpreterSyntax* syntax = arguments.empty() ? nullptr : syntax_of(arguments.front());
  return syntax ? OptionReader(*syntax, arguments.subspan(1)).program() : std::string_view();
}

}  // namespace pmuscope

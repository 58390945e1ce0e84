#include "workloads/programs/program_parser.h"

#include <algorithm>
#include <optional>
#include <string>

#include "base/pattern.h"
#include "base/text.h"
#include "workloads/programs/program_syntax.h"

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

bool has_prefix_in(std::string_view word, std::string_view list) {
  return any_listed(list, [&](std::string_view prefix) { return word.starts_with(prefix); });
}

bool has_suffix_in(std::string_view word, std::string_view list) {
  return any_listed(list, [&](std::string_view suffix) { return word.ends_with(suffix); });
}

// A word with white space may be several arguments that were quoted as one.
bool has_white_space(std::string_view word) { return word.find_first_of(" \t\r\n") != word.npos; }

bool is_version_of(const InterpreterSyntax& syntax, std::string_view text) {
  constexpr size_t kMaxVersionBytes = 40;
  static const std::vector<Pattern> kVersions = [] {
    std::vector<Pattern> patterns;
    for (const InterpreterSyntax& each : interpreter_syntaxes())
      patterns.emplace_back(std::string(each.versions));
    return patterns;
  }();
  return text.size() <= kMaxVersionBytes &&
         kVersions[&syntax - interpreter_syntaxes().data()].matches_all_of(text);
}

struct Interpreter {
  const InterpreterSyntax* syntax = nullptr;
  bool is_ambiguous = false;
};

Interpreter interpreter_of(std::string_view executable) {
  // A process that has rewritten its title has the whole title in this argument.
  if (has_white_space(executable)) return {};
  const std::string_view name = file_name_of(executable);
  const std::string_view stem = name.substr(0, name.find_first_of("0123456789"));
  for (const InterpreterSyntax& syntax : interpreter_syntaxes()) {
    if (is_listed(name, syntax.names)) return {&syntax};
    if (is_listed(stem, syntax.names) && is_version_of(syntax, name.substr(stem.size())))
      return {&syntax, syntax.version_is_ambiguous};
  }
  return {};
}

bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }

bool has_only_letters_digits_and(std::string_view marks, std::string_view text) {
  return std::ranges::all_of(text, [marks](char c) {
    return static_cast<unsigned char>(c) >= 0x80 || (c >= '0' && c <= '9') || is_lower(c) ||
           is_upper(c) || holds(marks, c);
  });
}

// Inline code, a URL or an assignment in the script's position must not be taken for a script.
bool looks_like_name(std::string_view name) {
  return name.find_first_not_of('.') != name.npos && !name.starts_with('-') &&
         has_only_letters_digits_and("._-+$/", name);
}

// The directory is checked too, since a quoted command may end in a secret that contains a slash.
bool looks_like_path(std::string_view path) {
  return !path.starts_with('@') && has_only_letters_digits_and("._-+$/@~", path) &&
         looks_like_name(file_name_of(path));
}

// Whether the name has the form of com.shop.Main.
bool looks_like_class_in_package(std::string_view name) {
  const size_t dot = name.rfind('.');
  return dot != name.npos && dot + 1 < name.size() && is_upper(name[dot + 1]) &&
         std::ranges::none_of(name.substr(0, dot), is_upper);
}

// Reads options up to the program.
class OptionReader {
 public:
  OptionReader(Interpreter interpreter, Arguments rest)
      : syntax_(*interpreter.syntax), rest_(rest), is_ambiguous_(interpreter.is_ambiguous) {}

  std::string_view program() {
    for (;;) {
      if (const Verdict verdict = read(next())) return *verdict;
    }
  }

 private:
  // The program once the search is over, empty if there is none. nullopt means that the search goes
  // on.
  using Verdict = std::optional<std::string_view>;
  static constexpr std::string_view kNone{};

  std::string_view next() {
    if (rest_.empty()) return {};
    const std::string_view word = rest_.front();
    rest_ = rest_.subspan(1);
    // The script may be within this word, and the next one its argument.
    if (has_white_space(word)) is_ambiguous_ = true;
    return word;
  }

  Verdict read(std::string_view word) {
    if (word == "--") return syntax_.script_follows_dashes ? script(next()) : kNone;
    // First the options that take no further word.
    const WordOptions& words = syntax_.words;
    if (has_prefix_in(word, words.refused)) return kNone;
    if (has_prefix_in(word, words.prefixes)) return std::nullopt;
    const bool is_long = word.starts_with("--");
    std::string name(is_long ? word.substr(0, word.find('=')) : word);
    if (is_long && words.takes_underscores) std::ranges::replace(name, '_', '-');
    const bool has_value = name.size() < word.size();
    if (is_listed(name, has_value ? words.assigned : words.plain)) return std::nullopt;
    // The first word that is not an option is the script.
    if (!word.starts_with('-') && !(syntax_.plus_is_option && word.starts_with('+'))) {
      return script(word);
    }

    // Then the options that take a value. An unknown long option ends the search.
    if (is_listed(name, words.valued)) return has_value ? std::nullopt : skip_value();
    if (is_listed(name, words.module)) {
      const std::string_view module = has_value ? word.substr(name.size() + 1) : next();
      return looks_like_name(module) ? module : kNone;
    }
    return is_long || word.size() == 1 ? kNone : read_letters(word.substr(1));
  }

  Verdict read_letters(std::string_view word) {
    const LetterOptions& letters = syntax_.letters;
    const size_t at = word.find_first_not_of(letters.plain);
    if (at == word.npos) return std::nullopt;
    const char letter = word[at];
    const std::string_view value = word.substr(at + 1);
    if (holds(letters.program, letter)) return named_file(value.empty() ? next() : value);
    // Perl reads more options after a space, as a #! line gives them in one word.
    if (holds(value, " -")) return kNone;
    if (holds(letters.attached, letter)) return std::nullopt;
    if (holds(letters.valued, letter)) return value.empty() ? skip_value() : std::nullopt;
    if (!holds(letters.next_valued, letter) || !value.empty()) return kNone;
    // With dash's -o stdin or zsh's -o SHIN_STDIN, all further words are arguments.
    return !rest_.empty() && holds(lower_case(rest_.front()), "stdin") ? kNone : skip_value();
  }

  // Interpreters differ on whether a value may start with a dash, so such a value ends the search.
  Verdict skip_value() { return next().starts_with('-') ? Verdict(kNone) : std::nullopt; }

  std::string_view named_file(std::string_view path) const {
    const bool is_stream =
        path.starts_with("/dev/fd/") || path.starts_with("/proc/") || path == "/dev/stdin";
    const std::string_view name = file_name_of(path);
    const bool has_suffix = syntax_.suffixes.empty() || has_suffix_in(name, syntax_.suffixes);
    return !is_stream && has_suffix && looks_like_path(path) ? name : kNone;
  }

  // For a word that is taken as the program only because of its position.
  std::string_view script(std::string_view path) const {
    const bool is_usual = has_suffix_in(path, syntax_.usual_suffixes) ||
                          (syntax_.runs_classes && looks_like_class_in_package(path));
    return !is_ambiguous_ || is_usual ? named_file(path) : kNone;
  }

  const InterpreterSyntax& syntax_;
  Arguments rest_;
  bool is_ambiguous_;
};

// Skips `env` and its assignments, as in `#!/usr/bin/env python3`. If `env` has options, the
// program is found later, when `env` executes the interpreter.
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
  const Interpreter found = arguments.empty() ? Interpreter() : interpreter_of(arguments.front());
  return found.syntax ? OptionReader(found, arguments.subspan(1)).program() : std::string_view();
}

}  // namespace pmuscope

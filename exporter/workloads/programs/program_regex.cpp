#include "workloads/programs/program_regex.h"

#include <fmt/core.h>

#include <cctype>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace pmuscope {
namespace {

class RegexTranslator {
 public:
  explicit RegexTranslator(const std::string& regex) : regex_(regex), rest_(regex) {}

  PosixRegex translate() {
    while (!rest_.empty()) {
      const char c = take();
      const bool is_repeat = std::string_view("*+?{").find(c) != std::string_view::npos;
      if (is_repeat) {
        repeat(c);
      } else if (c == '(') {
        open_group();
      } else if (c == ')') {
        close_group();
      } else if (c == '|') {
        levels_.back() = {.earlier_branch = levels_.back().whole()};
        out_.text += c;
      } else if (c == '[') {
        bracket();
      } else if (c == '\\') {
        escape();
      } else {
        add_item({&c, 1}, c == '^' || c == '$');
      }
      after_repeat_ = is_repeat;
    }
    if (levels_.size() > 1) refuse("has a ( that is not closed; write \\( for the character");
    return out_;
  }

 private:
  // Which parts of the open group can match no text.
  struct Emptiness {
    bool earlier_branch = false;
    bool earlier_items = true;  // of this branch
    bool last_item = true;

    bool whole() const { return earlier_branch || (earlier_items && last_item); }
  };

  [[noreturn]] void refuse(std::string_view why) const {
    throw UsageError(fmt::format("the regular expression '{}' {}", regex_, why));
  }

  char take() {
    if (rest_.empty()) refuse("ends too soon; write \\[, \\{ or \\\\ for the character");
    const char c = rest_.front();
    rest_.remove_prefix(1);
    return c;
  }

  bool take(std::string_view start) {
    if (!rest_.starts_with(start)) return false;
    rest_.remove_prefix(start.size());
    return true;
  }

  std::string take_until(char end) {
    std::string text;
    for (char c = take(); c != end; c = take()) text += c;
    return text;
  }

  void add_item(std::string_view text, bool may_be_empty = false) {
    Emptiness& level = levels_.back();
    level.earlier_items = level.earlier_items && level.last_item;
    level.last_item = may_be_empty;
    out_.text += text;
  }

  void repeat(char c) {
    if (after_repeat_) refuse("has a lazy or a double repetition; write [^ ]* for .*?");
    // glibc can loop without end while it looks for the captures of such a group.
    if (c != '?' && levels_.back().last_item) {
      refuse("repeats what can be empty; write .* for any text, and (a+)* for (a*)*");
    }
    const std::string counts = c == '{' ? take_until('}') + '}' : "";
    out_.text += c + counts;
    if (c != '+')
      levels_.back().last_item |= counts.find_first_of("123456789") >= counts.find_first_of(",}");
  }

  void open_group() {
    ++posix_groups_;
    if (!take("?:")) {
      out_.groups[std::to_string(++numbered_groups_)] = posix_groups_;
      if (take("?P<") || take("?<")) {
        const std::string name = take_until('>');
        if (name.empty() || std::isalpha(static_cast<unsigned char>(name[0])) == 0 ||
            !out_.groups.emplace(name, posix_groups_).second) {
          refuse("has a bad name for a group; start each with a letter, and use it once");
        }
      } else if (take("?")) {
        refuse("has flags or a look-around; write [Aa] for either case");
      }
    }
    levels_.emplace_back();
    out_.text += '(';
  }

  void close_group() {
    if (levels_.size() == 1) refuse("has a ) that closes nothing; write \\) for the character");
    const bool may_be_empty = levels_.back().whole();
    levels_.pop_back();
    add_item(")", may_be_empty);
  }

  // What \d, \s or \w is between brackets; empty for any other letter.
  static std::string_view class_of(char letter) {
    return letter == 'd' ? "0-9" : letter == 's' ? "[:space:]" : letter == 'w' ? "[:alnum:]_" : "";
  }

  // An escaped character as it is written between brackets, where POSIX has no escapes.
  std::string in_brackets(char escaped) const {
    if (!class_of(escaped).empty()) return std::string(class_of(escaped));
    if (std::isalnum(static_cast<unsigned char>(escaped)) != 0) {
      refuse(fmt::format("cannot have \\{} there; use \\d, \\s, \\w or the text itself", escaped));
    }
    return fmt::format("[.{}.]", escaped);
  }

  void escape() {
    const char c = take();
    const auto lower = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    if (lower == 'b') {
      add_item(std::string{'\\', c}, true);
    } else if (c != lower && !class_of(lower).empty()) {
      add_item(fmt::format("[^{}]", class_of(lower)));
    } else {
      add_item(fmt::format("[{}]", in_brackets(c)));
    }
  }

  void bracket() {
    std::string text = take("^") ? "[^" : "[";
    do {
      if (take("[:")) {
        text += "[:" + take_until(']') + ']';
      } else if (const char c = take(); c == '\\' || c == '[') {
        text += in_brackets(c == '[' ? c : take());
      } else {
        text += c;
      }
    } while (!take("]"));
    add_item(text + ']');
  }

  const std::string& regex_;
  std::string_view rest_;
  PosixRegex out_{.groups = {{"0", 0}}};
  std::vector<Emptiness> levels_{1};
  size_t posix_groups_ = 0;
  size_t numbered_groups_ = 0;
  bool after_repeat_ = false;
};

}  // namespace

PosixRegex to_posix(const std::string& regex) { return RegexTranslator(regex).translate(); }

}  // namespace pmuscope

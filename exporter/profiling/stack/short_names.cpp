#include "profiling/stack/short_names.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <initializer_list>
#include <optional>
#include <vector>

#include "base/text.h"

namespace pmuscope {
namespace {

// With the other columns of `hot`'s tables, a name of this length fits a wide terminal.
constexpr size_t kMaxShortNameBytes = 100;
constexpr std::string_view kEllipsis = "...";

// What a short form keeps besides the scopes and the function's own name.
struct NameDetail {
  bool parameters = false;
  bool template_arguments = false;
};

bool is_word_byte(char byte) {
  return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_';
}

// The length of the first of `texts` that `text` begins with, or 0.
size_t length_of_first(std::string_view text, std::initializer_list<std::string_view> texts) {
  for (const std::string_view each : texts) {
    if (text.starts_with(each)) return each.size();
  }
  return 0;
}

// The length of the sign after "operator", if it could be taken for a bracket.
size_t sign_length(std::string_view text) {
  return length_of_first(text, {"()", "<=>", "<<=", ">>=", "<<", ">>", "<=", ">=", "->", "<", ">"});
}

// The length of the list that `text` begins with, through its closing bracket or to the end of a
// name that has been cut. 0 if there is no such list.
size_t list_length(std::string_view text) {
  int rounds = 0;
  int angles = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char byte = text[i];
    rounds += (byte == '(' ? 1 : 0) - (byte == ')' ? 1 : 0);
    if (rounds > 0) continue;
    angles += (byte == '<' ? 1 : 0) - (byte == '>' ? 1 : 0);
    if (angles == 0) return i + 1;
    // Skip the signs that are not brackets, as in "(a)<(b)" and "&Cart::operator<".
    if (byte == ')') i += length_of_first(text.substr(i + 1), {"<<", "<=", ">=", "<", " -> "});
    if (byte == 'r' && text.substr(0, i + 1).ends_with("::operator"))
      i += sign_length(text.substr(i + 1));
  }
  return text.ends_with(kEllipsis) ? text.size() : 0;
}

std::string without_template_arguments(std::string_view text) {
  std::string kept;
  while (!text.empty()) {
    const bool opens = text[0] == '<' && !kept.empty() && is_word_byte(kept.back());
    const size_t length = opens ? list_length(text) : 0;
    if (length == 0) kept += text[0];
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return kept;
}

// Goes once through a name as the demanglers of C++ and Rust write it. Java's have the same form.
class NameShortener {
 public:
  NameShortener(std::string_view name, NameDetail detail)
      : name_(name), rest_(name), detail_(detail) {}

  // Returns nothing for a name of any other form.
  std::optional<std::string> run() {
    const std::string thunk(take(length_of_first(
        rest_, {"non-virtual thunk to ", "virtual thunk to ", "covariant return thunk to "})));
    while (!rest_.empty()) {
      if (!step()) return std::nullopt;
    }
    // Only a function with parameters has a return type.
    if (kept_.empty() || (has_return_type_ && !has_parameters_ && !name_.ends_with(kEllipsis)))
      return std::nullopt;
    return thunk + kept_;
  }

  // After run(): how many bytes of the whole name it takes to reach the end of its last word.
  size_t end_of_own_name() const { return end_of_own_name_; }

 private:
  std::string_view take(size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  bool keep(size_t length) {
    kept_ += take(length);
    return length > 0;
  }

  size_t length_through(char last) const { return rest_.find(last) + 1; }

  bool step() {
    if (is_word_byte(rest_[0])) return word();
    switch (rest_[0]) {
      case '<':
        return template_arguments();
      case '(':
        // A function that returns a pointer to a function is written "int (*f(char))(long)".
        if (has_return_type_ && kept_.empty() && length_of_first(rest_, {"(*", "(&"}) > 0)
          return !take(rest_.find_first_not_of("(*&")).empty();
        return keep(length_of_first(rest_, {"(anonymous namespace)"})) || parameters();
      case '{':
        return closure();
      case '[':
        return rest_.starts_with("[abi:") ? !take(length_through(']')).empty()
                                          : keep(length_of_first(rest_, {"[]"}));
      case ':':
        return keep(length_of_first(rest_, {"::"}));
      case ' ':
        return space();
      default:
        return keep(1);
    }
  }

  bool word() {
    const size_t length = std::ranges::find_if_not(rest_, is_word_byte) - rest_.begin();
    const std::string_view word = rest_.substr(0, length);
    keep(length);
    end_of_own_name_ = name_.size() - rest_.size();
    if (word == "decltype" && length_of_first(rest_, {" (", "("}) > 0) {
      take(rest_.find('('));
      return !take(list_length(rest_)).empty();
    }
    if (word == "operator" && !rest_.starts_with("::")) {
      is_operator_ = true;
      keep(sign_length(rest_));
    }
    return true;
  }

  // A space ends the return type, except in a name such as "operator unsigned long".
  bool space() {
    if (is_operator_ && !rest_.starts_with(" <") && !rest_.starts_with(" (")) return keep(1);
    take(1);
    if (is_operator_) return true;
    kept_.clear();
    has_return_type_ = true;
    return true;
  }

  bool template_arguments() {
    const std::string_view list = take(list_length(rest_));
    // Java's constructors are called "Cart.<init>", and Ruby has "Cart#<=>".
    if (detail_.template_arguments || kept_.ends_with('.') || kept_.ends_with('#')) {
      kept_.append(kept_.ends_with('<') ? " " : "").append(list);
    } else if (kept_.empty() || list.starts_with("<impl ")) {
      // These are Rust's scopes, as in "<Cart<T> as Display>::fmt".
      kept_ += without_template_arguments(list);
    } else if (kept_.ends_with("::")) {
      kept_.resize(kept_.size() - 2);  // Rust writes "sort::<T>"
    }
    return !list.empty();
  }

  bool parameters() {
    const std::string_view start = rest_;
    if (take(list_length(rest_)).empty()) return false;
    while (const size_t length = length_of_first(rest_, {" const", " volatile", " &&", " &"}))
      take(length);
    const std::string_view list = start.substr(0, start.size() - rest_.size());
    if (detail_.parameters)
      kept_ += detail_.template_arguments ? std::string(list) : without_template_arguments(list);
    is_operator_ = false;
    has_parameters_ = true;
    if (has_return_type_ && rest_.starts_with(')')) take(rest_.size());
    // A function is the scope of its lambdas and local classes.
    if (rest_.empty() || rest_.starts_with("::")) return true;
    return length_of_first(rest_, {" [clone ", "@plt"}) > 0 && keep(rest_.size());
  }

  // "{lambda(int)#1}" becomes "{lambda#1}".
  bool closure() {
    if (!rest_.starts_with("{lambda(")) return keep(length_through('}'));
    keep(rest_.find('('));
    return !take(list_length(rest_)).empty();
  }

  std::string_view name_;
  std::string_view rest_;
  NameDetail detail_;
  std::string kept_;
  size_t end_of_own_name_ = 0;
  bool is_operator_ = false;
  bool has_return_type_ = false;
  bool has_parameters_ = false;
};

std::string name_with(std::string_view name, NameDetail detail) {
  if (name.find('(') == name.npos && name.find('<') == name.npos) return std::string(name);
  return NameShortener(name, detail).run().value_or(std::string(name));
}

// A function's own name is at the end in most languages, and at the start in JavaScript.
std::string cut_in_the_middle(const std::string& name, size_t most_bytes) {
  if (name.size() <= most_bytes) return name;
  const size_t head = most_bytes * 2 / 5;
  return valid_utf8(name.substr(0, head).append(kEllipsis) +
                    name.substr(name.size() - (most_bytes - head)));
}

}  // namespace

std::string short_name(std::string_view name) { return name_with(name, {}); }

std::string cut_name(std::string_view name, size_t most_bytes) {
  if (name.size() <= most_bytes) return std::string(name);
  NameShortener shortener(name, {});
  const std::optional<std::string> bare = shortener.run();
  if (bare && *bare != name && shortener.end_of_own_name() > most_bytes)
    return cut_in_the_middle(*bare, most_bytes);
  return valid_utf8(name.substr(0, most_bytes)).append(kEllipsis);
}

std::map<std::string, std::string> distinct_short_names(const std::set<std::string>& names) {
  std::map<std::string, std::vector<const std::string*>> namesakes;
  for (const std::string& name : names)
    namesakes[cut_in_the_middle(short_name(name), kMaxShortNameBytes)].push_back(&name);

  // Each name takes the first form that fits and that none of its namesakes has.
  constexpr std::array<NameDetail, 3> kForms = {{{true, false}, {false, true}, {true, true}}};
  std::map<std::string, std::string> shown;
  for (const auto& [bare, group] : namesakes) {
    if (group.size() == 1) {
      shown.emplace(*group[0], bare);
      continue;
    }
    for (const NameDetail& detail : kForms) {
      std::map<std::string, std::vector<const std::string*>> forms;
      for (const std::string* name : group) forms[name_with(*name, detail)].push_back(name);
      for (const auto& [form, owners] : forms) {
        if (owners.size() == 1 && form.size() <= kMaxShortNameBytes)
          shown.emplace(*owners[0], form);
      }
    }
    size_t number = 0;
    for (const std::string* name : group) {
      if (!shown.contains(*name)) shown.emplace(*name, bare + " #" + std::to_string(++number));
    }
  }
  return shown;
}

}  // namespace pmuscope

#include "profiling/runtimes/ruby/ruby_objects.h"

#include <array>
#include <map>

#include "profiling/symbols/symbol_lookup.h"

namespace pmuscope {
namespace {

enum RubyType { kRubyClass = 2, kRubyModule = 3, kRubyString = 5, kRubyArray = 7 };
// For a string, this flag means that its content is elsewhere. For an array it means the opposite.
constexpr uint64_t kRubyEmbeddingFlag = 1 << 13;
constexpr uint32_t kRubyMethodSequence = 1;
// From 3.3, in a class.
constexpr int kRubyAttachedObject = 128;
constexpr int kRubyClassPath = 152;

constexpr uint64_t kMaxRubyClassVariables = 256;
constexpr uint64_t kMaxRubyCodeWords = 1 << 15;  // a longer function gets no line numbers

// Returns 0 for a value that is not an object, such as nil or a number.
uint64_t ruby_type_of(uint64_t value, RemoteMemory& memory) {
  return memory.word_if_readable(value).value_or(0) & 0x1f;
}

// The instance variables of a class in Ruby 3.1, by id.
std::map<uint64_t, uint64_t> class_variables(uint64_t klass, RemoteMemory& memory) {
  std::map<uint64_t, uint64_t> variables;
  const uint64_t table = memory.word(memory.word(klass + 24) + 8);
  if (table == 0) return variables;
  const auto [first, end, entries] = memory.at<std::array<uint64_t, 3>>(table + 32);
  for (uint64_t i = first; i < end && i - first < kMaxRubyClassVariables; ++i) {
    const auto [hash, id, value] = memory.at<std::array<uint64_t, 3>>(entries + 24 * i);
    variables[id] = value;
  }
  return variables;
}

}  // namespace

// The ids are those under which Object has its name, and Object's singleton class has Object.
RubyObjects::RubyObjects(const RubyLayout& layout, uint64_t object_class, RemoteMemory& memory)
    : layout_(layout) {
  if (layout.minor == 1) {
    for (const auto& [id, value] : class_variables(object_class, memory)) {
      if (name_id_ == 0 && ruby_type_of(value, memory) == kRubyString &&
          string(value, memory) == "Object") {
        name_id_ = id;
      }
    }
    for (const auto& [id, value] : class_variables(memory.word(object_class + 8), memory)) {
      if (value == object_class) attached_id_ = id;
    }
    require_sense(attached_id_ != 0);
  }
  // This also shows that the layout is the one that is expected.
  require_sense(class_name(object_class, memory) == "Object");
}

std::string RubyObjects::string(uint64_t object, RemoteMemory& memory) const {
  require_sense(ruby_type_of(object, memory) == kRubyString);
  const auto [flags, klass, length, pointer] = memory.at<std::array<uint64_t, 4>>(object);
  const bool is_embedded = (flags & kRubyEmbeddingFlag) == 0;
  if (is_embedded && layout_.minor == 1) return memory.bytes(object + 16, flags >> 14 & 31);
  return memory.bytes(is_embedded ? object + 24 : pointer, std::min(length, kMaxSymbolBytes));
}

// The object is a path, or an array of the path as it was given and the real one, which may be nil.
std::string RubyObjects::path(uint64_t object, RemoteMemory& memory) const {
  if (ruby_type_of(object, memory) != kRubyArray) return string(object, memory);
  const bool is_embedded = (memory.word(object) & kRubyEmbeddingFlag) != 0;
  const auto [given, real] =
      memory.at<std::array<uint64_t, 2>>(is_embedded ? object + 16 : memory.word(object + 32));
  return string(ruby_type_of(real, memory) == kRubyString ? real : given, memory);
}

// Empty if it has none. The name of an anonymous class has its address, and so would not last.
std::string RubyObjects::class_name(uint64_t klass, RemoteMemory& memory) const {
  const uint64_t type = ruby_type_of(klass, memory);
  if (type != kRubyClass && type != kRubyModule) return {};
  const uint64_t name = layout_.minor == 1 ? class_variables(klass, memory)[name_id_]
                                           : memory.word(klass + kRubyClassPath);
  const std::string text = ruby_type_of(name, memory) == kRubyString ? string(name, memory) : "";
  return text.starts_with('#') ? "" : text;
}

// "Cart#" for a method of instances, and "Cart." for one of the class itself.
std::string RubyObjects::method_prefix(uint64_t method, uint64_t sequence,
                                       RemoteMemory& memory) const {
  const uint64_t flags = memory.word_if_readable(method).value_or(0);
  if ((flags & ruby::kInternalTypeMask) != ruby::kMethodEntry ||
      memory.word(memory.word(method + ruby::kDefinition) + ruby::kBodyOfDefinition) != sequence) {
    return {};
  }
  uint64_t owner = memory.word(method + ruby::kOwner);
  const bool is_singleton = ruby_type_of(owner, memory) == kRubyClass &&
                            (memory.word(owner) & layout_.singleton_flag) != 0;
  if (is_singleton) {
    owner = layout_.minor == 1 ? class_variables(owner, memory)[attached_id_]
                               : memory.word(owner + kRubyAttachedObject);
  }
  const std::string name = class_name(owner, memory);
  return name.empty() ? name : name + (is_singleton ? '.' : '#');
}

// An entry holds from one word of bytecode on. For the first 54 words, a table has the number of
// entries so far, in seven bits each. After those, a block has one bit for each of 512 words.
LineTable RubyObjects::lines(uint64_t body, RemoteMemory& memory) const {
  constexpr uint64_t kCounted = 54;
  constexpr uint64_t kEntryBytes = 12;
  LineTable table;
  const auto words = memory.at<uint32_t>(body + ruby::kSize);
  const auto [entries, positions, count, index] =
      memory.at<std::array<uint64_t, 4>>(body + layout_.line_entries);
  if (words > kMaxRubyCodeWords) return table;
  uint64_t rank = 0;
  for (uint64_t i = 0; i < words; ++i) {
    const uint64_t before = rank;
    const uint64_t bit = i - kCounted;
    if (static_cast<uint32_t>(count) == 1) {
      rank = 1;
    } else if (i < kCounted) {
      rank = memory.word(index + i / 9 * 8) >> i % 9 * 7 & 0x7f;
    } else {
      rank += memory.word(index + 48 + bit / 512 * 80 + 16 + bit % 512 / 64 * 8) >> bit % 64 & 1;
    }
    if (rank > before && rank <= static_cast<uint32_t>(count))
      table.add(i, memory.at<int32_t>(entries + (rank - 1) * kEntryBytes));
  }
  table.add(words, 0);
  return table;
}

ScriptFunction RubyObjects::function(uint64_t sequence, uint64_t method, RemoteMemory& memory,
                                     bool wants_lines) const {
  require_sense((memory.word(sequence) & ruby::kInternalTypeMask) == ruby::kSequence);
  const uint64_t body = memory.word(sequence + ruby::kBody);
  ScriptFunction function{string(memory.word(body + ruby::kLabel), memory),
                          path(memory.word(body + ruby::kPath), memory)};

  // A block's label, such as "block in add", ends with that of the method around it.
  const uint64_t outer = memory.word(body + layout_.local_sequence);
  const bool is_in_method =
      memory.at<uint32_t>(memory.word(outer + ruby::kBody)) == kRubyMethodSequence;
  const std::string base = string(memory.word(body + ruby::kBaseLabel), memory);
  if (is_in_method && function.name.ends_with(base)) {
    function.name.insert(function.name.size() - base.size(), method_prefix(method, outer, memory));
  } else if (!is_in_method) {
    const uint32_t line =
        memory.at<uint32_t>(body + ruby::kFirstLine) >> (layout_.minor == 1 ? 1 : 0);
    function.name = name_by_place(function.name, function.file, outer == sequence ? 0 : line);
  }

  if (has_any_part(function.file, {"/gems/", "/vendor_ruby/"}) ||
      (!is_in_method && is_installed_command(function.file))) {
    function.ownership = Ownership::kPackage;
  } else if (has_any_part(function.file, {"<internal:", "/lib/ruby/", "/usr/share/ruby/"})) {
    function.ownership = Ownership::kStandardLibrary;
  }
  function.code = memory.word(body + ruby::kCode);
  if (wants_lines) function.lines = lines(body, memory);
  return function;
}

}  // namespace pmuscope

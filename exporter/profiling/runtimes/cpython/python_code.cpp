#include "profiling/runtimes/cpython/python_code.h"

namespace pmuscope {
namespace {

// A function with a longer table, which takes some 20,000 lines, gets no line numbers.
constexpr uint64_t kMaxPythonLineBytes = 256 << 10;

// Names are always compact strings, which have their characters after their header.
std::string read_python_string(const PythonLayout& layout, uint64_t string, RemoteMemory& memory) {
  const uint64_t fields = string + layout.header_bytes();
  const uint32_t state =
      memory.at<uint32_t>(fields + 16) >> (layout.is_free_threaded && layout.minor >= 14 ? 8 : 2);
  const bool is_compact = (state & 8) != 0;
  const bool is_ascii = (state & 16) != 0;
  require_sense(is_compact);
  const bool has_wide_copy = layout.minor < 12;
  const uint64_t start = is_ascii ? (has_wide_copy ? 32 : 24) : (has_wide_copy ? 56 : 40);
  return memory.characters(fields + start, memory.word(fields), state & 7);
}

Ownership python_ownership(std::string_view name, std::string_view file) {
  if (has_any_part(file, {"/site-packages/", "/dist-packages/"}) ||
      (name == "<module>" && is_installed_command(file))) {
    return Ownership::kPackage;
  }
  return file.starts_with("<frozen ") || has_any_part(file, {"/lib/python3.", "/lib64/python3."})
             ? Ownership::kStandardLibrary
             : Ownership::kOwn;
}

// Each byte has six bits of the number, and a bit that says whether more follow.
int64_t take_python_delta(ByteReader& reader) {
  uint64_t value = 0;
  for (int shift = 0; shift < 36; shift += 6) {
    const uint64_t byte = reader.read<uint8_t>();
    value |= (byte & 63) << shift;
    if ((byte & 64) == 0) break;
  }
  const auto size = static_cast<int64_t>(value >> 1);
  return (value & 1) != 0 ? -size : size;
}

}  // namespace

LineTable python_lines(int minor, std::string_view table, int64_t first_line) {
  LineTable lines;
  uint64_t position = 0;
  int64_t line = first_line;
  for (ByteReader reader(table); !reader.at_end();) {
    const uint8_t first = reader.read<uint8_t>();
    if (minor == 10) {
      // Each entry is a number of bytes of code, and a change of line.
      constexpr int8_t kNoLine = -128;
      const auto delta = reader.read<int8_t>();
      if (delta != kNoLine) line += delta;
      if (first != 0) lines.add(position, delta == kNoLine ? 0 : line);
      position += first / 2;
    } else if ((first & 0x80) != 0) {
      // Only the first byte of an entry has its top bit set. It holds a form and a length.
      enum Form { kSameLine = 10, kLineAlone = 13, kLong = 14, kNoLine = 15 };
      const int form = first >> 3 & 15;
      if (form > kSameLine && form < kLineAlone) line += form - kSameLine;
      if (form == kLineAlone || form == kLong) line += take_python_delta(reader);
      lines.add(position, form == kNoLine ? 0 : line);
      position += (first & 7) + 1;
    }
  }
  lines.add(position, 0);
  return lines;
}

ScriptFunction read_python_code(const PythonLayout& layout, uint64_t code, RemoteMemory& memory,
                                bool wants_lines) {
  const uint64_t header = layout.header_bytes();
  const uint64_t type = memory.word(code + header - 8);
  RemoteMemory& constants = memory.constants();
  require_sense(constants.c_string(constants.word(type + header + 8), 8) == "code");
  memory.prefetch({memory.word(code + layout.code.name), memory.word(code + layout.code.file),
                   memory.word(code + layout.code.qualified_name)});
  const auto string_at = [&](int64_t offset) {
    return read_python_string(layout, memory.word(code + offset), memory);
  };
  const std::string name = string_at(layout.code.name);
  ScriptFunction function{string_at(layout.code.qualified_name), string_at(layout.code.file)};
  // Only the short name is in the check word. Decorators and generators of code may set just that.
  if (!function.name.ends_with(name)) function.name = name;
  function.ownership = python_ownership(name, function.file);
  const auto first_line = memory.at<uint32_t>(code + layout.code.first_line);
  if (name.starts_with('<'))
    function.name =
        name_by_place(function.name, function.file, name == "<module>" ? 0 : first_line);

  function.code = code + layout.code.bytecode;
  if (!wants_lines) return function;
  const uint64_t table = memory.word(code + layout.code.line_table);
  if (const uint64_t size = memory.word(table + header); size <= kMaxPythonLineBytes)
    function.lines =
        python_lines(layout.minor, memory.bytes(table + header + 16, size), first_line);
  return function;
}

}  // namespace pmuscope

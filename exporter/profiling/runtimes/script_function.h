#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "profiling/stack/profile.h"

namespace pmuscope {

// The source lines of a function, by a position in its bytecode.
class LineTable {
 public:
  // The line holds from this position up to the next that is added. Positions must not fall.
  void add(uint64_t position, int64_t line) {
    const auto number = static_cast<uint32_t>(std::clamp<int64_t>(line, 0, UINT32_MAX));
    if (rows_.empty() || rows_.back().line != number)
      rows_.push_back({static_cast<uint32_t>(position), number});
  }

  // Returns 0 if the line is not known.
  uint32_t at(uint64_t position) const {
    const auto after = std::ranges::upper_bound(rows_, position, {}, &Row::position);
    return after == rows_.begin() ? 0 : std::prev(after)->line;
  }

  size_t bytes() const { return rows_.capacity() * sizeof(Row); }

 private:
  struct Row {
    uint32_t position;
    uint32_t line;
  };
  std::vector<Row> rows_;
};

struct ScriptFunction {
  std::string name;
  std::string file;  // empty for a function that is built into the runtime
  Ownership ownership = Ownership::kOwn;
  LineTable lines;
  uint64_t code = 0;  // the address of its bytecode or machine code, if the runtime needs it

  size_t bytes() const { return sizeof(*this) + name.size() + file.size() + lines.bytes(); }
};
using SharedFunction = std::shared_ptr<const ScriptFunction>;

// A name for code that has none of its own, which is the same after a restart:
// "<lambda>@cart.py:12". A line of 0 is left out.
std::string name_by_place(std::string_view name, std::string_view file, uint32_t line = 0);

bool has_any_part(std::string_view path, std::initializer_list<std::string_view> parts);

// Whether the file is a command such as /usr/bin/gunicorn. Its top level only starts a package.
bool is_installed_command(std::string_view path);

}  // namespace pmuscope

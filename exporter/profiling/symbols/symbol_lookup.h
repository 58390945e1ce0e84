#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace pmuscope {

// Names are untrusted, so longer ones are cut.
constexpr size_t kMaxSymbolBytes = 1024;

// Returns the first word of `text`, and removes it and the blanks after it.
std::string_view take_word(std::string_view& text);

// Looks up the sampled addresses of one file. The file's symbols are offered one by one, and only
// those that match are kept, so memory grows with the samples and not with the file.
class SymbolLookup {
 public:
  explicit SymbolLookup(std::set<uint64_t> addresses) : unnamed_(std::move(addresses)) {}

  std::optional<uint64_t> first_unnamed_from(uint64_t start) const;

  // Whether an address from start up to end has no name yet.
  bool wants(uint64_t start, uint64_t end) const;

  // Names the addresses from start up to end. The first name that an address gets is final.
  void claim(uint64_t start, uint64_t end, std::string_view name);

  // Empty if the address has no name.
  std::string_view name_of(uint64_t address) const { return symbol_of(address).name; }
  // The start of the symbol that covers the address, or 0.
  uint64_t start_of(uint64_t address) const { return symbol_of(address).start; }

  bool is_complete() const { return unnamed_.empty(); }

  struct Symbol {
    std::string name;
    uint64_t start = 0;
    uint64_t end = 0;
  };

  const Symbol& symbol_of(uint64_t address) const;

 private:
  std::set<uint64_t> unnamed_;
  std::map<uint64_t, size_t> named_;
  std::vector<Symbol> symbols_{1};  // the first element stands for "no symbol"
};

}  // namespace pmuscope

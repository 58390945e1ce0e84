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

constexpr size_t kMaxSymbolBytes = 1024;

// Removes the first word and the blanks after it from text.
std::string_view take_word(std::string_view& text);

// Collects the names of the sampled addresses of one file. Symbols pass by and are not kept, so
// memory grows with the samples and not with the file.
class AddressNames {
 public:
  explicit AddressNames(std::set<uint64_t> addresses) : unnamed_(std::move(addresses)) {}

  std::optional<uint64_t> first_unnamed_from(uint64_t start) const;

  // Whether an address from start up to end has no name yet.
  bool wants(uint64_t start, uint64_t end) const;

  // Names those addresses. The first name that an address gets is final.
  void claim(uint64_t start, uint64_t end, std::string_view name);

  // Empty if it has none.
  std::string_view name_of(uint64_t address) const { return symbol_of(address).name; }
  // Where the symbol begins that has named it; 0 if none has.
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
  std::vector<Symbol> symbols_{1};  // the first stands for none
};

// From the text of /proc/kallsyms. Returns false if the kernel hides its addresses.
bool name_from_kallsyms(const std::string& kallsyms, AddressNames& names);

}  // namespace pmuscope

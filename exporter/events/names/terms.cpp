#include "events/names/terms.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"

namespace pmuscope {
namespace {

uint64_t* config_word(std::string_view name, Encoding& encoding) {
  if (name == "config") return &encoding.config;
  if (name == "config1") return &encoding.config1;
  if (name == "config2") return &encoding.config2;
  return nullptr;
}

}  // namespace

bool apply_term(const Term& term, const Pmu& pmu, Encoding& encoding) {
  uint64_t value = term.value.value_or(1);
  if (uint64_t* word = config_word(term.key, encoding)) {
    *word = value;
    return true;
  }
  const auto found = pmu.formats.find(term.key);
  if (found == pmu.formats.end()) return false;

  // A format is a word and its bits, lowest first: "config:0-7,32-35".
  const std::vector<std::string_view> format = split(found->second, ':');
  uint64_t* word = format.size() == 2 ? config_word(format[0], encoding) : nullptr;
  if (word == nullptr) return false;
  const CpuList bits = parse_cpu_list(format[1]);
  for (const int bit : bits) {
    if (bit >= 64) return false;
    *word = (*word & ~(uint64_t{1} << bit)) | (value & 1) << bit;
    value >>= 1;
  }
  if (value != 0) {
    throw UsageError(fmt::format("{}={:#x} does not fit: the field has {} bits on the PMU '{}'",
                                 term.key, *term.value, bits.size(), pmu.name));
  }
  return true;
}

std::optional<Encoding> sysfs_event(const std::string& name, const Pmu& pmu) {
  const auto found = pmu.events.find(name);
  if (found == pmu.events.end()) return std::nullopt;
  if (found->second.find('?') != std::string::npos) return std::nullopt;  // it needs a parameter
  Encoding encoding{.pmu = pmu.name, .type = pmu.type};
  for (const Term& term : parse_terms(found->second)) {
    if (!apply_term(term, pmu, encoding)) return std::nullopt;
  }
  return encoding;
}

}  // namespace pmuscope

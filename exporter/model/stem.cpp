#include "model/stem.h"

#include <cctype>
#include <map>

namespace pmuscope {

std::string stem_of(std::string_view name) {
  std::string stem;
  for (const unsigned char c : name) {
    if (std::isalnum(c) != 0) {
      stem += static_cast<char>(std::tolower(c));
    } else if (!stem.empty() && stem.back() != '_') {
      stem += '_';
    }
  }
  if (stem.ends_with('_')) stem.pop_back();
  return stem;
}

std::string stem_for(std::string_view name) {
  static const std::map<std::string, std::string> kAliases = {
      {"task_clock", "cpu_seconds"},    {"cpu_clock", "cpu_seconds"},
      {"cpu_cycles", "cycles"},         {"branch_instructions", "branches"},
      {"faults", "page_faults"},        {"cs", "context_switches"},
      {"migrations", "cpu_migrations"}, {"runqueue_wait", "runqueue_wait_seconds"},
      {"system_time", "system_seconds"}};
  std::string stem = stem_of(name);
  const auto alias = kAliases.find(stem);
  return alias == kAliases.end() ? stem : alias->second;
}

}  // namespace pmuscope

#pragma once

#include <map>
#include <string>

namespace pmuscope {

// A regular expression that was written as for Go, and so for process-exporter, as one for Pattern.
struct PosixRegex {
  std::string text;
  std::map<std::string, size_t> groups;  // Pattern's, by the number or name that the user knows
};

// Throws UsageError for what POSIX would read differently, and for what a stranger's text could
// keep the C library matching for ever. Other faults are left to Pattern.
PosixRegex to_posix(const std::string& regex);

}  // namespace pmuscope

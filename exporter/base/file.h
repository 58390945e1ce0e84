#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace pmuscope {

// Where the kernel's pseudo file systems are mounted.
struct HostPaths {
  std::string sysfs = "/sys";
  std::string procfs = "/proc";
};

// A sysfs, procfs or cgroupfs file without its trailing white space; nothing if it is unreadable.
std::optional<std::string> read_kernel_file(const std::string& path);

// A field of DIRECTORY/stat, for a process or thread in /proc. The values are the fields' numbers
// in proc(5). The result is empty if the task is gone.
enum class StatField {
  kState = 3,
  kParent = 4,
  kFlags = 9,
  kThreads = 20,
  kStartTime = 22,
  kCodeStart = 26,
  kCodeEnd = 27,
  kStackStart = 28
};
std::string read_stat_field(const std::string& directory, StatField field);

// The names in a directory, sorted. Empty if the directory cannot be read.
std::vector<std::string> directory_names(const std::string& directory);

// A file that the user named. Throws UsageError if it is unreadable or larger than max_bytes.
std::string read_user_file(const std::string& path, size_t max_bytes);

// The same for a file that is read again while serving. It never waits for a writer: a pipe or a
// device is refused.
std::string read_regular_file(const std::string& path, size_t max_bytes);

// Raises the soft limit on descriptors to the hard one. Throws if that is less than needed.
void require_descriptors(size_t needed);

}  // namespace pmuscope

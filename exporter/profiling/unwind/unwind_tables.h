#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>

#include "profiling/stack/frame_rule.h"
#include "profiling/symbols/code_file.h"

namespace pmuscope {

// A cache of the unwind tables of the most recently used files, within a limit on memory.
class UnwindTables {
 public:
  explicit UnwindTables(size_t most_bytes);
  ~UnwindTables();

  // Returns null if the file's tables do not cover the code. The rule is valid until the next call.
  const FrameRule* rule_at(const std::shared_ptr<CodeFile>& file, uint64_t file_offset);

  // Whether this is the code in the vDSO that a signal handler returns to.
  bool is_signal_return(const std::shared_ptr<CodeFile>& file, uint64_t file_offset);

  // Releases the files that nothing else holds.
  void forget_unused();

 private:
  struct Tables;

  Tables& tables_of(const std::shared_ptr<CodeFile>& file);
  void make_room(const Tables& in_use);

  std::unordered_map<std::shared_ptr<CodeFile>, std::unique_ptr<Tables>> tables_;
  size_t most_bytes_;
  size_t bytes_ = 0;
  uint64_t uses_ = 0;
};

}  // namespace pmuscope

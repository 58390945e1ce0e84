#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "counting/budget/naming_budget.h"
#include "counting/ledger/row.h"
#include "workloads/programs/program.h"

namespace pmuscope {

// Maps the label_id of a kernel row to its `program` and `thread` labels. It keeps the names that
// are derived from command lines, and never a command line, which may hold secrets.
class LabelTable {
 public:
  // The namer must outlive the table.
  explicit LabelTable(const ProgramNamer& namer) : namer_(namer) {}

  // A cgroup that has used up its NamingBudget gets no new program names.
  void learn_program(uint64_t hash, uint64_t cgroup_id, std::string_view command_line,
                     uint64_t generation);
  void learn_labels(uint64_t label_id, uint64_t program, std::string_view thread_name,
                    uint64_t generation);

  // Sets the program and the thread of a row whose comm is already set.
  void name(uint64_t label_id, Row& row) const;

  // Forgets the entries that have not been reported in use in recent generations.
  void forget_unused(uint64_t generation);
  size_t size() const { return programs_.size() + threads_.size(); }

 private:
  struct Entry {
    std::string name;
    uint64_t generation = 0;
    uint64_t program = 0;  // in threads_: the hash of the thread's command line
  };

  const ProgramNamer& namer_;
  NamingBudget budget_;
  Time warned_until_{};
  std::unordered_map<uint64_t, Entry> programs_;  // by the command line's hash, if it has a name
  std::unordered_map<uint64_t, Entry> threads_;   // by label_id
};

}  // namespace pmuscope

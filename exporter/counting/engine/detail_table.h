#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "counting/budget/naming_budget.h"
#include "counting/ledger/row.h"
#include "workloads/programs/program.h"

namespace pmuscope {

// What the tokens in the kernel's rows stand for: programs, and threads' names. It keeps the names
// that come out of command lines, and never a command line.
class DetailTable {
 public:
  // The namer must outlive it.
  explicit DetailTable(const ProgramNamer& namer) : namer_(namer) {}

  // A cgroup that has used up its share of the time for this gets no new names.
  void learn_program(uint64_t token, uint64_t cgroup_id, std::string_view command_line,
                     uint64_t generation);
  void learn_detail(uint64_t detail, uint64_t program, std::string_view thread_name,
                    uint64_t generation);

  // Sets the program and the thread of a row that has its comm.
  void name(uint64_t detail, Row& row) const;

  // Forgets what has not been in use for a few generations before this one.
  void forget_unused(uint64_t generation);
  size_t size() const { return programs_.size() + threads_.size(); }

 private:
  struct Entry {
    std::string name;
    uint64_t generation = 0;
    uint64_t program = 0;  // of a thread
  };

  const ProgramNamer& namer_;
  NamingBudget budget_;
  Time warned_until_{};
  std::unordered_map<uint64_t, Entry> programs_;  // by token; only those that have a name
  std::unordered_map<uint64_t, Entry> threads_;   // by detail
};

}  // namespace pmuscope

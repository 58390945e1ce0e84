#include "engine/detail_table.h"

namespace pmuscope {

void DetailTable::learn_program(uint64_t token, std::string_view command_line,
                                uint64_t generation) {
  if (const auto known = programs_.find(token); known != programs_.end()) {
    known->second.generation = generation;
  } else if (std::string name = namer_.program_of(command_line); !name.empty()) {
    programs_[token] = {std::move(name), generation};
  }
}

void DetailTable::learn_detail(uint64_t detail, uint64_t program, std::string_view thread_name,
                               uint64_t generation) {
  if (const auto known = programs_.find(program); known != programs_.end()) {
    known->second.generation = generation;
  }
  if (detail != program) threads_[detail] = {folded_thread_name(thread_name), generation, program};
}

void DetailTable::name(uint64_t detail, Row& row) const {
  row.program.clear();
  row.thread.clear();
  if (detail == 0) return;
  const auto thread = threads_.find(detail);
  const auto program = programs_.find(thread == threads_.end() ? detail : thread->second.program);
  if (program != programs_.end() && program->second.name != row.comm) {
    row.program = program->second.name;
  }
  if (thread != threads_.end() && namer_.splits_threads_of(row.comm, row.program)) {
    row.thread = thread->second.name;
  }
}

void DetailTable::forget_unused(uint64_t generation) {
  // A command line cannot be read again, so it must outlast a sweep that was cut short.
  constexpr uint64_t kSpareGenerations = 2;
  std::erase_if(programs_, [&](const auto& entry) {
    return entry.second.generation + kSpareGenerations < generation;
  });
  std::erase_if(threads_, [&](const auto& entry) { return entry.second.generation < generation; });
}

}  // namespace pmuscope

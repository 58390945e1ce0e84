#include "counting/engine/label_table.h"

#include "base/log.h"
#include "base/text.h"

namespace pmuscope {

void LabelTable::learn_program(uint64_t hash, uint64_t cgroup_id, std::string_view command_line,
                               uint64_t generation) {
  if (const auto known = programs_.find(hash); known != programs_.end()) {
    known->second.generation = generation;
    return;
  }
  const Time now = Clock::now();
  if (!budget_.allows(cgroup_id, now)) {
    if (now < warned_until_) return;
    warned_until_ = now + std::chrono::hours(1);
    log::warn(
        "some processes get no program label, because their command lines take too long to read; "
        "anchor each --process.name rule with ^ or start it with plain text");
    return;
  }
  const Duration before = clock_time(CLOCK_THREAD_CPUTIME_ID);
  std::string name = namer_.program_of(command_line);
  budget_.spend(cgroup_id, now, clock_time(CLOCK_THREAD_CPUTIME_ID) - before);
  if (!name.empty()) programs_[hash] = {std::move(name), generation};
}

void LabelTable::learn_labels(uint64_t label_id, uint64_t program, std::string_view thread_name,
                              uint64_t generation) {
  if (const auto known = programs_.find(program); known != programs_.end()) {
    known->second.generation = generation;
  }
  if (label_id != program) threads_[label_id] = {valid_utf8(thread_name), generation, program};
}

void LabelTable::name(uint64_t label_id, Row& row) const {
  row.program.clear();
  row.thread.clear();
  if (label_id == 0) return;
  const auto thread = threads_.find(label_id);
  const auto program = programs_.find(thread == threads_.end() ? label_id : thread->second.program);
  if (program != programs_.end() && program->second.name != row.comm) {
    row.program = program->second.name;
  }
  if (thread != threads_.end() && namer_.splits_threads_of(row.comm, row.program)) {
    // A thread with its process's name keeps it whole: the 3 of python3 is not a thread's number.
    const std::string& name = thread->second.name;
    row.thread = name == row.comm ? name : folded_thread_name(name);
  }
}

void LabelTable::forget_unused(uint64_t generation) {
  // A command line is sent only once, so its name must outlast a sweep that was cut short.
  constexpr uint64_t kSpareGenerations = 2;
  std::erase_if(programs_, [&](const auto& entry) {
    return entry.second.generation + kSpareGenerations < generation;
  });
  std::erase_if(threads_, [&](const auto& entry) { return entry.second.generation < generation; });
  budget_.forget_full_buckets(Clock::now());
}

}  // namespace pmuscope

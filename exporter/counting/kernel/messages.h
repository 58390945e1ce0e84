#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/duration.h"
#include "bpf/abi.h"

namespace pmuscope {

// Receives the messages of the BPF programs. Generations come from BpfPrograms::renew_paths. All
// texts are untrusted bytes.
class MessageHandler {
 public:
  virtual ~MessageHandler() = default;

  virtual void on_path(uint64_t cgroup_id, const std::string& path, Time made_at,
                       uint64_t generation) = 0;
  // A zero byte ends each argument. The line may hold secrets.
  virtual void on_command_line(uint64_t program, uint64_t cgroup_id, std::string_view line,
                               uint64_t generation) = 0;
  // Reports that a label_id is in use. The name is empty unless threads have their own labels.
  virtual void on_labels(uint64_t label_id, uint64_t program, std::string_view thread_name,
                         uint64_t generation) = 0;
  virtual void on_queue_sample(const pmu_queue_sample& sample) = 0;
};

// Decodes one record of the message ring and passes it to the handler.
void dispatch_message(std::string_view record, MessageHandler& handler);

}  // namespace pmuscope

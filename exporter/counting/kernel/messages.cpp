#include "counting/kernel/messages.h"

#include <cstring>
#include <vector>

#include "base/text.h"

namespace pmuscope {
namespace {

std::string path_from_leaf_first(std::string_view names) {
  const std::vector<std::string_view> parts = split(names, '\0');
  std::string path;
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) (path += '/') += *part;
  return path.empty() ? "/" : path;
}

}  // namespace

void dispatch_message(std::string_view record, MessageHandler& handler) {
  pmu_message header{};
  std::memcpy(&header, record.data(), sizeof(header));
  const std::string_view body = record.substr(sizeof(header));
  if (header.kind == PMU_CGROUP_PATH) {
    handler.on_path(header.id, path_from_leaf_first(body), Time(Duration(header.value)),
                    header.generation);
  } else if (header.kind == PMU_COMMAND_LINE) {
    uint64_t cgroup_id = 0;
    std::memcpy(&cgroup_id, body.data(), sizeof(cgroup_id));
    handler.on_command_line(header.id, cgroup_id, body.substr(sizeof(cgroup_id), header.value),
                            header.generation);
  } else if (header.kind == PMU_LABELS) {
    handler.on_labels(header.id, header.value, body.substr(0, body.find('\0')), header.generation);
  }
}

}  // namespace pmuscope

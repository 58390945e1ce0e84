// Any cgroup's path gives names that are fit for labels.

#include <string>

#include "base/text.h"
#include "fuzz/fuzz.h"
#include "workloads/cgroups/cgroup_path.h"

using namespace pmuscope;
using namespace pmuscope::test;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string path(as_text(data, size));
  const CgroupNames names = names_from_path(path);

  require(!names.workload.empty() && valid_utf8(names.workload) == names.workload);
  require(valid_utf8(names.unit) == names.unit && names.unit.find('/') == std::string::npos);
  require(names.unit.empty() || (names.pod_uid.empty() && names.container_id.empty()));
  require(names.pod_uid.empty() || names.pod_uid.size() == 32 || names.pod_uid.size() == 36);
  require(names.pod_uid.find_first_not_of("0123456789abcdef-") == std::string::npos);
  require(names.container_id.find_first_not_of("0123456789abcdef-") == std::string::npos);
  require(path.find(names.container_id) != std::string::npos);
  require(names.pod.empty() && names.pod_namespace.empty() && names.container.empty());

  // A plain child belongs to what its parent belongs to.
  const CgroupNames child = names_from_path(path + "/child");
  require(child.pod_uid == names.pod_uid && child.container_id == names.container_id &&
          child.unit == names.unit);
  return 0;
}

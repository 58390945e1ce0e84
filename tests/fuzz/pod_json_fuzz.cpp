// Any answer of the API server or of a container engine is either refused, or gives names that are
// fit for labels.

#include "base/error.h"
#include "base/text.h"
#include "fuzz/fuzz.h"
#include "workloads/api/json_fields.h"
#include "workloads/api/object_splitter.h"
#include "workloads/containers/container.h"
#include "workloads/kubernetes/pod.h"

using namespace pmuscope;
using namespace pmuscope::test;

namespace {

void require_label(const std::string& value) {
  // A character that the limit of 512 bytes cuts short becomes one of three bytes.
  require(value.empty() || (value.size() <= 514 && valid_utf8(value) == value));
}

void require_labels(const Pod& pod) {
  const CgroupNames& names = pod.names;
  for (const std::string* value :
       {&names.workload, &names.pod_namespace, &names.pod, &names.pod_uid, &names.revision}) {
    require_label(*value);
  }
  for (const auto& [name, value] : names.pod_labels) {
    require(name == "label_app" && !value.empty());
    require_label(value);
  }
  for (const auto& [id, container] : pod.containers) {
    require_label(container.name);
    require_label(container.image);
  }
}

void require_container_labels(std::string_view object) {
  const std::optional<ContainerEvent> event = read_container_event(object);
  for (const auto& container : {read_listed_container(object), read_inspected_container(object),
                                event ? std::optional(event->container) : std::nullopt}) {
    if (!container) continue;
    const std::string workload = workload_of_container(*container);
    const std::string both = workload + revision_of_container(*container);
    require(!workload.empty() && valid_utf8(both) == both);
  }
}

}  // namespace

// The first byte says what was asked for: L is a list of pods, W a watch, C anything of an engine,
// and the rest have failed.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const PodReader reader({"app"});
  if (size == 0) return 0;
  const std::string_view text = as_text(data, size).substr(1);
  try {
    if (data[0] == 'L') {
      const PodPage page = reader.page(text);
      require(!page.resource_version.empty());
      for (const Pod& pod : page.pods) require_labels(pod);
    } else if (data[0] == 'W') {
      require_labels(reader.event(text).pod);
    } else if (data[0] == 'C') {
      ObjectSplitter(require_container_labels).add(text);
    } else {
      require(!error_message_in(text).empty());
    }
  } catch (const Error& error) {
    require(std::string_view(error.what()).starts_with("its answer "));
  }
  return 0;
}

#pragma once

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <string>

namespace pmuscope::test {

using Json = nlohmann::json;

inline std::string pod_uid(int pod) {
  return fmt::format("{:08}-2222-4333-8444-555555555555", pod);
}

inline std::string container_id(int container) { return fmt::format("{:064}", container); }

inline std::string container_path(int pod, int container) {
  return "/kubepods/pod" + pod_uid(pod) + "/" + container_id(container);
}

inline Json container_status(const std::string& name, int container) {
  return {{"name", name},
          {"image", "sha256:0a"},
          {"containerID", "containerd://" + container_id(container)}};
}

// The pod "pod-N" with the container "app", whose id is N too.
inline Json pod_json(int number) {
  Json pod = Json::parse(R"({
    "metadata": {"namespace": "shop", "managedFields": [{"fieldsV1": {"f:spec": {"name": [1]}}}]},
    "spec": {"containers": [{"env": [{"name": "A"}], "name": "app", "image": "shop/app:1"}]}})");
  pod["metadata"]["name"] = fmt::format("pod-{}", number);
  pod["metadata"]["uid"] = pod_uid(number);
  pod["metadata"]["resourceVersion"] = std::to_string(number);
  pod["status"]["containerStatuses"].push_back(container_status("app", number));
  return pod;
}

inline std::string event_line(const std::string& type, const Json& object) {
  return Json{{"type", type}, {"object", object}}.dump() + '\n';
}

}  // namespace pmuscope::test

#include "workload/pod.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"

namespace pmuscope {
namespace {

using Json = nlohmann::json;

constexpr int kMaxJsonDepth = 100;
constexpr size_t kMaxFieldBytes = 512;

constexpr std::array kRevisionLabels{"pod-template-hash", "rollouts-pod-template-hash",
                                     "controller-revision-hash"};
constexpr std::array kStaticUidAnnotations{"kubernetes.io/config.mirror",
                                           "kubernetes.io/config.hash"};
constexpr std::array<std::pair<const char*, const char*>, 3> kContainerLists{
    {{"containers", "containerStatuses"},
     {"initContainers", "initContainerStatuses"},
     {"ephemeralContainers", "ephemeralContainerStatuses"}}};
constexpr std::array kOtherFields{
    "annotations", "code",       "containerID", "continue",  "controller",      "image",
    "items",       "kind",       "labels",      "lastState", "message",         "metadata",
    "name",        "namespace",  "object",      "spec",      "ownerReferences", "resourceVersion",
    "status",      "terminated", "type",        "uid"};

Json parse_fields(std::string_view text, const std::set<std::string>& wanted) {
  const auto keep = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > kMaxJsonDepth) {
      throw Error(fmt::format("its answer nests deeper than {} levels", kMaxJsonDepth));
    }
    return event != Json::parse_event_t::key ||
           wanted.contains(value.get_ref<const std::string&>());
  };
  return Json::parse(text, keep, /*allow_exceptions=*/false);
}

// Null if there is no such member.
const Json& member(const Json& object, std::string_view key) {
  static const Json null;
  const auto found = object.find(key);
  return found == object.end() ? null : *found;
}

std::string whole_text(const Json& value) {
  return value.is_string() ? value.get<std::string>() : std::string();
}

std::string text_at(const Json& object, std::string_view key) {
  return valid_utf8(whole_text(member(object, key)).substr(0, kMaxFieldBytes));
}

template <size_t N>
std::string first_text(const Json& object, const std::array<const char*, N>& keys) {
  for (const char* key : keys) {
    if (std::string text = text_at(object, key); !text.empty()) return text;
  }
  return {};
}

// A CronJob names its Jobs by the minute since 1970. A date such as 20260131 is smaller.
bool is_schedule_minute(std::string_view text) {
  return text.size() == 8 && parse_integer<int>(text).value_or(0) >= 26'000'000;
}

// Owners' names are enough to find theirs, so no right to read ReplicaSets or Jobs is needed.
std::string workload_of(const Json& metadata, std::string_view revision) {
  for (const Json& owner : member(metadata, "ownerReferences")) {
    const std::string kind = text_at(owner, "kind");
    std::string name = text_at(owner, "name");
    if (member(owner, "controller") != true || kind == "Node" || name.empty()) continue;
    const size_t dash = name.rfind('-');
    if (dash == name.npos) return name;
    const std::string suffix = name.substr(dash + 1);
    const bool generated = (kind == "ReplicaSet" && suffix == revision) ||
                           (kind == "Job" && is_schedule_minute(suffix));
    return generated ? name.substr(0, dash) : name;
  }
  return text_at(metadata, "name");
}

std::string image_of(const Json& specs, const std::string& container) {
  for (const Json& spec : specs) {
    if (text_at(spec, "name") == container) return text_at(spec, "image");
  }
  return {};
}

std::map<std::string, PodContainer> containers_of(const Json& pod) {
  std::map<std::string, PodContainer> containers;
  for (const auto& [specs, statuses] : kContainerLists) {
    for (const Json& status : member(member(pod, "status"), statuses)) {
      PodContainer container{.name = text_at(status, "name")};
      // The status may give a digest, or another tag of the same image.
      container.image = image_of(member(member(pod, "spec"), specs), container.name);
      for (const Json* run : {&status, &member(member(status, "lastState"), "terminated")}) {
        const std::string url = text_at(*run, "containerID");  // "containerd://ID"
        if (!url.empty()) containers[url.substr(url.rfind('/') + 1)] = container;
      }
    }
  }
  return containers;
}

Pod pod_from(const Json& object, const std::map<std::string, std::string>& label_keys) {
  const Json& metadata = member(object, "metadata");
  const Json& labels = member(metadata, "labels");
  Pod pod{.api_uid = text_at(metadata, "uid"), .containers = containers_of(object)};
  CgroupNames& names = pod.names;
  names.pod_uid = first_text(member(metadata, "annotations"), kStaticUidAnnotations);
  if (names.pod_uid.empty()) names.pod_uid = pod.api_uid;
  names.pod_namespace = text_at(metadata, "namespace");
  names.pod = text_at(metadata, "name");
  names.revision = first_text(labels, kRevisionLabels);
  names.revision.erase(0, names.revision.rfind('-') + 1);  // a StatefulSet's is NAME-HASH
  names.workload = workload_of(metadata, names.revision);
  for (const auto& [name, key] : label_keys) {
    if (std::string value = text_at(labels, key); !value.empty()) {
      names.pod_labels[name] = std::move(value);
    }
  }
  return pod;
}

}  // namespace

PodReader::PodReader(const std::vector<std::string>& label_keys) {
  for (const std::string& key : label_keys) {
    std::string name = "label_" + key;
    std::ranges::replace_if(
        name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    const std::string& first = label_keys_.emplace(name, key).first->second;
    if (first != key) {
      throw UsageError(fmt::format(
          "the pod labels \"{}\" and \"{}\" would both be exported as {}; take one out of "
          "--kubernetes.pod-labels",
          printable(first), printable(key), name));
    }
    wanted_fields_.insert(key);
  }
  wanted_fields_.insert(kRevisionLabels.begin(), kRevisionLabels.end());
  wanted_fields_.insert(kStaticUidAnnotations.begin(), kStaticUidAnnotations.end());
  wanted_fields_.insert(kOtherFields.begin(), kOtherFields.end());
  for (const auto& [specs, statuses] : kContainerLists) wanted_fields_.insert({specs, statuses});
}

PodPage PodReader::page(std::string_view text) const {
  const Json list = parse_fields(text, wanted_fields_);
  const Json& metadata = member(list, "metadata");
  PodPage page{.resource_version = text_at(metadata, "resourceVersion"),
               .continue_token = whole_text(member(metadata, "continue"))};
  if (page.resource_version.empty()) throw Error("its answer is not a list of pods");
  for (const Json& item : member(list, "items")) page.pods.push_back(pod_from(item, label_keys_));
  return page;
}

PodEvent PodReader::event(std::string_view text) const {
  const Json json = parse_fields(text, wanted_fields_);
  const Json& object = member(json, "object");
  const Json& code = member(object, "code");
  if (!object.is_object()) throw Error("its answer is not a watch event");
  return {.type = text_at(json, "type"),
          .pod = pod_from(object, label_keys_),
          .resource_version = text_at(member(object, "metadata"), "resourceVersion"),
          .error_code = code.is_number_integer() ? code.get<int>() : 0,
          .error_message = text_at(object, "message")};
}

std::string status_message(std::string_view text) {
  if (text.empty()) return "no reason given";
  const std::string message = text_at(parse_fields(text, {"message"}), "message");
  return message.empty() ? std::string(text.substr(0, 100)) : message;
}

}  // namespace pmuscope

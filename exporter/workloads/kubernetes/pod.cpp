#include "workloads/kubernetes/pod.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "base/error.h"
#include "base/text.h"
#include "workloads/api/json_fields.h"
#include "workloads/cgroups/name_shapes.h"

namespace pmuscope {
namespace {

constexpr std::array kRevisionLabels{"pod-template-hash", "rollouts-pod-template-hash",
                                     "controller-revision-hash"};
constexpr const char* kAppLabel = "app.kubernetes.io/name";

// Knative and OpenShift create a new controller for each revision. These labels or annotations give
// the stable workload above that controller, and the revision.
struct RevisionOwner {
  const char* place;
  const char* workload;
  const char* revision;
};
constexpr std::array<RevisionOwner, 2> kRevisionOwners{{
    {"labels", "serving.knative.dev/configuration", "serving.knative.dev/revision"},
    {"annotations", "openshift.io/deployment-config.name",
     "openshift.io/deployment-config.latest-version"},
}};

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
    "status",      "terminated", "type",        "uid",       "generateName",    "phase"};

template <size_t N>
std::string first_text(const Json& object, const std::array<const char*, N>& keys) {
  for (const char* key : keys) {
    if (std::string text = text_at(object, key); !text.empty()) return text;
  }
  return {};
}

// A CronJob ends a Job's name with the minutes since 1970. The bound rules out dates like 20260131.
bool is_schedule_minute(std::string_view text) {
  return text.size() == 8 && parse_integer<int>(text).value_or(0) >= 26'000'000;
}

// Argo's CronWorkflow ends a Workflow's name with the seconds since 1970. The upper bound rules out
// a date with an hour, like 2026013108.
bool is_schedule_second(std::string_view text) {
  const int seconds = parse_integer<int>(text).value_or(0);
  return text.size() == 10 && seconds >= 1'500'000'000 && seconds < 2'020'000'000;
}

// The API server appends five random characters to a generateName. They include no vowels, so few
// real words match.
constexpr size_t kRandomLength = 5;
bool has_random_suffix(std::string_view text) {
  return text.size() >= kRandomLength &&
         is_made_of(text.substr(text.size() - kRandomLength), "bcdfghjklmnpqrstvwxz2456789");
}

std::string_view last_part(std::string_view name) { return name.substr(name.rfind('-') + 1); }

std::string_view without_last_part(std::string_view name) {
  const size_t dash = name.rfind('-');
  return dash == 0 ? name : name.substr(0, dash);
}

// Prefers the app label to a name that seems to end in a date, a build number or a hash.
std::string name_or_app(std::string_view name, const Json& metadata) {
  const std::string_view last = last_part(name);
  const bool is_unique_to_run = is_number(last) || has_random_suffix(last) ||
                                (last.size() >= kRandomLength && has_digit(last));
  const std::string app = text_at(member(metadata, "labels"), kAppLabel);
  return is_unique_to_run && !app.empty() ? app : std::string(name);
}

// Derives the name of the controller's owner from the controller's own name, so pmuscope needs no
// permission to read ReplicaSets or Jobs.
std::string workload_of_controller(const std::string& kind, std::string_view name,
                                   const Json& metadata, std::string_view revision) {
  const std::string_view last = last_part(name);
  if ((kind == "ReplicaSet" && last == revision) || (kind == "Job" && is_schedule_minute(last)) ||
      (kind == "Workflow" && is_schedule_second(last))) {
    return std::string(without_last_part(name));
  }
  if (kind != "Job" && kind != "Workflow") return std::string(name);
  const bool is_generated = last.size() == kRandomLength && has_random_suffix(last);
  return name_or_app(is_generated ? without_last_part(name) : name, metadata);
}

std::string workload_of(const Json& metadata, std::string_view revision) {
  for (const Json& owner : member(metadata, "ownerReferences")) {
    const std::string kind = text_at(owner, "kind");
    const std::string name = text_at(owner, "name");
    if (member(owner, "controller") != true || kind == "Node" || name.empty()) continue;
    return workload_of_controller(kind, name, metadata, revision);
  }
  std::string prefix = text_at(metadata, "generateName");
  if (prefix.ends_with('-')) prefix.pop_back();
  return prefix.empty() ? text_at(metadata, "name") : name_or_app(prefix, metadata);
}

void name_workload(const Json& metadata, CgroupNames& names) {
  for (const RevisionOwner& keys : kRevisionOwners) {
    names.workload = text_at(member(metadata, keys.place), keys.workload);
    names.revision = text_at(member(metadata, keys.place), keys.revision);
    if (!names.workload.empty() && !names.revision.empty()) return;
  }
  // A StatefulSet's revision label is NAME-HASH.
  const std::string revision = first_text(member(metadata, "labels"), kRevisionLabels);
  names.revision = last_part(revision);
  names.workload = workload_of(metadata, names.revision);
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
      // The spec has the image as the user wrote it. The status may have a digest or another tag.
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
  pod.is_finished = is_one_of("Succeeded Failed", text_at(member(object, "status"), "phase"));
  CgroupNames& names = pod.names;
  names.pod_uid = first_text(member(metadata, "annotations"), kStaticUidAnnotations);
  if (names.pod_uid.empty()) names.pod_uid = pod.api_uid;
  names.pod_namespace = text_at(metadata, "namespace");
  names.pod = text_at(metadata, "name");
  name_workload(metadata, names);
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
  wanted_fields_.insert(kAppLabel);
  for (const RevisionOwner& keys : kRevisionOwners) {
    wanted_fields_.insert(keys.workload);
    wanted_fields_.insert(keys.revision);
  }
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

}  // namespace pmuscope

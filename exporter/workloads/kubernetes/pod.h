#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/cgroups/cgroup_names.h"

namespace pmuscope {

struct PodContainer {
  std::string name;
  std::string image;
};

// What is kept of a Kubernetes pod.
struct Pod {
  std::string api_uid;
  CgroupNames names;  // those that its cgroups share; pod_uid is the one in their paths
  std::map<std::string, PodContainer> containers;  // by id
  bool is_finished = false;  // it has succeeded or failed, and will not run again
};

struct PodPage {
  std::vector<Pod> pods;
  std::string resource_version;
  std::string continue_token;  // empty on the last page
};

struct PodEvent {
  std::string type;  // ADDED, MODIFIED, DELETED, BOOKMARK or ERROR
  Pod pod;
  std::string resource_version;
  int error_code = 0;
  std::string error_message;
};

// Reads the API server's JSON. Throws Error if it is not what was asked for.
class PodReader {
 public:
  // Throws UsageError if two of the labels to export would get the same name.
  explicit PodReader(const std::vector<std::string>& label_keys);

  PodPage page(std::string_view text) const;
  PodEvent event(std::string_view text) const;

 private:
  std::map<std::string, std::string> label_keys_;  // by metric label name
  std::set<std::string> wanted_fields_;            // the rest of a pod is dropped while parsing
};

// The message of a Status object, or else the start of the text.
std::string status_message(std::string_view text);

}  // namespace pmuscope

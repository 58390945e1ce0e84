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

// The fields of a Kubernetes pod that pmuscope keeps.
struct Pod {
  std::string api_uid;
  CgroupNames names;  // shared by the pod's cgroups; pod_uid is the UID in their paths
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

// Reads the API server's JSON. Throws Error if the JSON is of another kind.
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

}  // namespace pmuscope

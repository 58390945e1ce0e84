#pragma once

#include <map>
#include <string>
#include <string_view>

namespace pmuscope {

// The label value for work that has no name, or that is over a limit on the number of series.
constexpr std::string_view kOther = "(other)";

// What a cgroup is called. Every value is valid UTF-8; an empty one is unknown.
struct CgroupNames {
  // Labels of every series of the cgroup.
  std::string workload;
  std::string pod_namespace;
  std::string pod;
  std::string container;

  // Labels of pmuscope_cgroup_info alone.
  std::string pod_uid;
  std::string container_id;
  std::string image;
  std::string revision;
  std::string unit;
  std::map<std::string, std::string> pod_labels;  // by metric label name, as label_app

  bool operator==(const CgroupNames&) const = default;
};

}  // namespace pmuscope

#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/duration.h"
#include "model/names.h"

namespace pmuscope {

// What the path alone says: pod_uid, container_id, unit, and a workload made of them or the path.
CgroupNames names_from_path(std::string_view path);

struct KubernetesOptions {
  std::string node_name;                // empty: names come from paths alone
  std::vector<std::string> pod_labels;  // the keys to export
  std::string service_account_dir = "/var/run/secrets/kubernetes.io/serviceaccount";
  Duration retention = std::chrono::minutes(5);  // how long a deleted pod keeps its name
};

// Names cgroups from their paths and from this node's pods, which a thread of its own watches.
// No method waits for the API server.
class NameDirectory {
 public:
  explicit NameDirectory(const KubernetesOptions& options);
  ~NameDirectory();

  CgroupNames names(std::string_view path) const;

  // Changes whenever names() may give another answer.
  uint64_t version() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pmuscope

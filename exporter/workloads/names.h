#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/duration.h"
#include "workloads/cgroups/cgroup_path.h"

namespace pmuscope {

struct NameOptions {
  std::string node_name;                // empty: no pods are watched
  std::vector<std::string> pod_labels;  // the keys to export
  std::string service_account_dir = "/var/run/secrets/kubernetes.io/serviceaccount";
  Duration retention = std::chrono::minutes(5);  // how long a deleted pod keeps its name
  std::string containers_socket;                 // of Docker or Podman; empty: no engine is watched
};

// Throws Error unless the engine at the socket lists its containers.
void require_container_engine(const std::string& socket);

// Names a cgroup from its path, this node's pods and the container engine's containers. Background
// threads watch the pods and containers, so no method waits for a server.
class NameDirectory {
 public:
  explicit NameDirectory(const NameOptions& options);
  ~NameDirectory();

  CgroupNames names(std::string_view path) const;

  // Changes whenever names() may give another answer.
  uint64_t version() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pmuscope

#include "workloads/names.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <optional>
#include <thread>

#include "base/log.h"
#include "workloads/containers/container_watcher.h"
#include "workloads/kubernetes/pod_watcher.h"

namespace pmuscope {
namespace {

// A cgroup may be removed a little after its pod, and its series is retained from then.
constexpr std::chrono::minutes kRemovalLag{1};

std::string environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

std::optional<ApiServer> find_api_server(const std::string& service_account_dir) {
  ApiServer server{.host = environment_value("KUBERNETES_SERVICE_HOST"),
                   .port = environment_value("KUBERNETES_SERVICE_PORT"),
                   .service_account_dir = service_account_dir};
  if (server.host.empty() || server.port.empty()) {
    log::warn(
        "no pod names, because KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT are not both "
        "set; run in a pod, or leave out --kubernetes.node-name and NODE_NAME");
    return std::nullopt;
  }
  if (::access((service_account_dir + "/token").c_str(), F_OK) != 0) {
    log::warn(fmt::format(
        "no pod names, because there is no {}/token; set automountServiceAccountToken: true",
        service_account_dir));
    return std::nullopt;
  }
  return server;
}

}  // namespace

void require_container_engine(const std::string& socket) {
  try {
    list_containers(ApiClient(EngineSocket{socket}), [](const Container&) {});
  } catch (const Error& error) {
    throw Error(fmt::format("no container names from {}: {}", socket, error.what()));
  }
}

struct NameDirectory::State {
  explicit State(Duration retention) : pods(retention + kRemovalLag) {}

  PodTable pods;
  ContainerTable containers;
  // The threads come last, so that they end before the tables are destroyed.
  std::jthread pod_watcher;
  std::jthread container_watcher;
};

NameDirectory::NameDirectory(const NameOptions& options)
    : state_(std::make_unique<State>(options.retention)) {
  PodReader reader(options.pod_labels);
  if (!options.containers_socket.empty()) {
    state_->container_watcher =
        std::jthread(watch_containers, options.containers_socket, std::ref(state_->containers));
  }
  if (options.node_name.empty()) return;
  if (const auto server = find_api_server(options.service_account_dir)) {
    state_->pod_watcher = std::jthread(watch_pods, *server, options.node_name, std::move(reader),
                                       std::ref(state_->pods));
  }
}

NameDirectory::~NameDirectory() = default;

CgroupNames NameDirectory::names(std::string_view path) const {
  CgroupNames names = state_->pods.names(path);
  if (!names.pod_uid.empty() || names.container_id.empty()) return names;
  if (const std::optional<Container> container = state_->containers.find(names.container_id)) {
    names.workload = workload_of_container(*container);
    names.image = container->image;
    names.revision = revision_of_container(*container);
  }
  return names;
}

uint64_t NameDirectory::version() const {
  return state_->pods.version() + state_->containers.version();
}

}  // namespace pmuscope

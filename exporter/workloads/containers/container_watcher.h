#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <thread>

#include "workloads/api/api_client.h"
#include "workloads/api/backoff.h"
#include "workloads/containers/container_table.h"

namespace pmuscope {

// Calls `take` for each running container. Returns how many were too large to read. Throws Error.
size_t list_containers(const ApiClient& engine, const std::function<void(const Container&)>& take);

// Keeps a table up to date with an engine's containers, from a background thread. It lists the
// containers and then follows the engine's events. An event carries the container's names, so even
// a container that has already exited gets named.
class ContainerWatcher {
 public:
  ContainerWatcher(const std::string& socket, ContainerTable& table);
  ~ContainerWatcher();

 private:
  void run();
  void list();
  void watch(int64_t since_unix_seconds);
  void apply(const ContainerEvent& event);
  void remember(Container container);
  std::optional<Container> inspect(const std::string& id);
  void note_too_large(size_t count);
  void note_progress();
  void note_failure(const std::string& cause);

  std::stop_source stop_;
  const std::string socket_;
  const ApiClient client_;
  ContainerTable& table_;

  Backoff backoff_;
  Time next_inspection_{};
  std::string last_failure_;
  bool has_warned_of_size_ = false;

  std::thread thread_;
};

}  // namespace pmuscope

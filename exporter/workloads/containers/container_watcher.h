#pragma once

#include "workloads/api/api_client.h"
#include "workloads/containers/container_table.h"

namespace pmuscope {

// Calls `take` for each running container. Returns how many were too large to read. Throws Error.
size_t list_containers(const ApiClient& engine, const std::function<void(const Container&)>& take);

// Keeps a table up to date with an engine's containers, until a stop is requested. It lists the
// containers and then follows the engine's events. An event carries the container's names, so even
// a container that has already exited gets named.
void watch_containers(const std::stop_token& stop, const std::string& socket,
                      ContainerTable& table);

}  // namespace pmuscope

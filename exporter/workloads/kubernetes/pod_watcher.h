#pragma once

#include "workloads/api/api_client.h"
#include "workloads/kubernetes/pod_table.h"

namespace pmuscope {

// Keeps a table up to date with one node's pods, until a stop is requested. It lists the pods, then
// watches from the list's version, and lists again when the server no longer has that version.
void watch_pods(const std::stop_token& stop, const ApiServer& server, const std::string& node_name,
                const PodReader& reader, PodTable& table);

}  // namespace pmuscope

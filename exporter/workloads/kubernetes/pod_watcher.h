#pragma once

#include <stop_token>
#include <string>
#include <thread>

#include "workloads/api/api_client.h"
#include "workloads/api/backoff.h"
#include "workloads/kubernetes/pod.h"
#include "workloads/kubernetes/pod_table.h"

namespace pmuscope {

// Keeps a table up to date with one node's pods, from a thread of its own: lists them, then
// watches from the list's version, and lists again when the server no longer has that version.
class PodWatcher {
 public:
  PodWatcher(const ApiServer& server, const std::string& node_name, PodReader reader,
             PodTable& table);
  ~PodWatcher();

 private:
  void run();
  Duration follow();  // returns the server's Retry-After, or zero
  void list();
  void list_pages(int pods_per_page);
  void watch();
  void apply(const PodEvent& event);
  void note_progress();
  void note_failure(const std::string& cause);

  std::stop_source stop_;
  const ApiClient client_;
  const std::string address_;
  const std::string selector_;
  const PodReader reader_;
  PodTable& table_;

  Backoff backoff_;
  std::string resource_version_;  // where to watch from; empty when a list is needed
  bool may_use_cache_ = true;     // whether a list may come from the server's cache
  std::string last_failure_;

  std::thread thread_;
};

}  // namespace pmuscope

#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "profiling/broker/file_access.h"
#include "profiling/broker/recent_table.h"
#include "profiling/broker/requests.h"
#include "profiling/broker/walk_table.h"
#include "profiling/stack/samples.h"

namespace pmuscope {

struct BrokerOptions {
  // For `serve`. Each process comes with a pidfd, so that its files can be closed when it ends.
  // Otherwise an ended container's mounts are kept readable, and so cannot be detached meanwhile.
  bool is_continuous = false;
  bool annotates = false;  // for `hot --annotate`, which also reads source files and any memory
};

// Opens and reads what the symbolizer needs, and decides what it may have. The broker has the
// capabilities and parses no file, and the symbolizer does the reverse. Requests are untrusted.
//
// Any call may block for as long as a tenant's file system does, so any number of threads may use
// this object, and none holds its lock while it touches a file.
class Broker {
 public:
  struct Answer {
    BrokerReply reply;
    std::string bytes;
    Fd lent;
  };

  explicit Broker(const BrokerOptions& options);

  // These say what the kernel has reported. They must never come from the symbolizer.
  void note_sampled(const SampledProcess& process);
  void note_code_file(uint64_t device, uint64_t inode);

  // Takes the sampler's table of walks. Without it, kSetWalk is refused. Throws Error.
  void take_walks(const Fd& table);

  Answer answer(const BrokerRequest& request, const std::string& path);

 private:
  // A process's root directory, held open so that it outlives the process and its container.
  struct Root {
    RootIdentity identity;
    Fd directory;
    Fd mount_namespace;  // keeps the mounts below the directory in place
  };
  struct Sampled {
    ProcessIdentity identity;
    uint32_t uid = 0;
    bool is_only_a_parent = false;
    Duration noted_at{};  // since the boot; a process that started later has only reused the pid
  };
  // What a handle stands for: a process, or else a file.
  struct Held {
    std::optional<Sampled> process;
    std::shared_ptr<const Root> root;
    std::optional<FileUser> user;
    std::string long_maps;
    Fd file;
    BrokerCall opened_by = BrokerCall::kDescribe;
    uint64_t file_system = 0;
    uint64_t device = 0;
    bool is_elf = false;
    std::string directory;  // of a mapped file
    uint64_t family = 0;    // of the process whose memory the file is
  };

  static std::string directory_of(const Sampled& process);
  std::shared_ptr<const Held> find(uint64_t handle);
  void close(uint64_t handle);
  std::shared_ptr<const Root> open_root(const std::string& proc_directory);
  std::string read_code_lines(const std::string& proc_directory);
  bool is_code_file(const BrokerRequest& request, const Sampled& process);

  Answer describe(const BrokerRequest& request);
  Answer open(const BrokerRequest& request, const std::string& path);
  Answer open_mapped(const BrokerRequest& request, const std::string& path, const Sampled& process,
                     const Root* root);
  Answer open_debug_file(const BrokerRequest& request, const std::string& path, const Held* code,
                         const Root* root);
  Answer open_memory(const BrokerRequest& request, const Held& process);
  Answer hold(Fd file, const BrokerRequest& request, std::string directory = {},
              uint64_t family = 0);
  Answer use(const BrokerRequest& request);
  Answer use_memory(const BrokerRequest& request, std::string_view bytes);

  BrokerOptions options_;
  // The kernel hands out the lowest free descriptor, so its number tells how many are open.
  int descriptor_limit_;

  std::mutex mutex_;
  RecentTable<uint32_t, Sampled> sampled_;                       // by pid
  RecentTable<std::pair<uint64_t, uint64_t>, bool> code_files_;  // by device and inode
  std::map<RootIdentity, std::weak_ptr<const Root>> roots_;
  size_t roots_when_swept_ = 0;
  std::unordered_map<uint64_t, std::shared_ptr<const Held>> held_;        // by handle
  std::map<uint64_t, std::vector<std::shared_ptr<const Held>>> closing_;  // by device
  uint64_t last_handle_ = 0;
  std::optional<WalkTable> walks_;

  std::shared_ptr<const Root> own_root_;
};

}  // namespace pmuscope

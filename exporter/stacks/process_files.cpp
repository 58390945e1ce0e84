#include "symbols/process_files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <cerrno>

#include "base/duration.h"
#include "base/file.h"
#include "symbols/untrusted_file.h"

namespace pmuscope {
namespace {

constexpr size_t kMaxHeldFiles = 8192;
constexpr size_t kMaxHistoryBytes = 128 << 20;

size_t history_size(const Mapping& mapping) { return sizeof(MemoryChange) + mapping.path.size(); }

// Overlayfs reports another device than the mapping has, and may use the inode's upper bits.
bool is_the_mapped_file(const Fd& file, const Mapping& mapping) {
  return file &&
         static_cast<uint32_t>(facts_of(file).inode) == static_cast<uint32_t>(mapping.inode);
}

}  // namespace

ProcessFiles::ProcessFiles() {
  own_root_ = open_root("/proc/self");
  if (!own_root_) own_root_ = std::make_shared<Root>();
}

std::shared_ptr<const ProcessFiles::Root> ProcessFiles::open_root(
    const std::string& proc_directory) {
  Root root{Fd(::open((proc_directory + "/root").c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC))};
  struct stat status {};
  if (!root.directory || ::fstat(root.directory.get(), &status) != 0) return nullptr;
  root.mount_namespace = Fd(::open((proc_directory + "/ns/mnt").c_str(), O_RDONLY | O_CLOEXEC));
  const std::tuple key(facts_of(root.mount_namespace).inode, status.st_dev, status.st_ino);
  if (!roots_.contains(key)) {
    if (open_files_ >= kMaxHeldFiles) return nullptr;
    open_files_ += 2;
    roots_[key] = std::make_shared<Root>(std::move(root));
  }
  return roots_[key];
}

const Fd& ProcessFiles::root_of(uint32_t pid) const {
  const auto process = processes_.find(pid);
  const bool known = process != processes_.end() && process->second.root;
  return (known ? process->second.root : own_root_)->directory;
}

void ProcessFiles::capture(uint32_t pid) {
  const std::string directory = fmt::format("/proc/{}", pid);
  Process& process = processes_[pid];
  errno = 0;
  if (std::shared_ptr<const Root> root = open_root(directory)) process.root = std::move(root);
  process.denied = errno == EACCES || errno == EPERM;

  MapsSnapshot snapshot{.pid = pid,
                        .mappings = parse_maps(read_kernel_file(directory + "/maps").value_or(""))};
  snapshot.time_ns = static_cast<uint64_t>(Duration(Clock::now().time_since_epoch()).count());
  for (const Mapping& mapping : snapshot.mappings) {
    hold(pid, mapping);
    history_bytes_ += history_size(mapping);
  }
  if (history_bytes_ > kMaxHistoryBytes) {
    dropped_changes_ += snapshot.mappings.size();
  } else {
    snapshots_.push_back(std::move(snapshot));
  }
}

void ProcessFiles::hold(uint32_t pid, const Mapping& mapping) {
  if (!processes_[pid].sampled) return;
  if (is_anonymous(mapping)) {
    if (!processes_[pid].jit_map) jit_map(pid);
  } else if (mapping.inode != 0) {
    mapped_file(pid, mapping);
  }
}

void ProcessFiles::add(const SampledProcess& process) {
  Process& entry = processes_[process.pid];
  entry.identity = process;
  entry.sampled = true;
  capture(process.pid);

  // A child that is gone already had its parent's root, and until exec its parent's mappings.
  if (process.parent_pid == 0) return;
  if (!processes_.contains(process.parent_pid)) capture(process.parent_pid);
  if (!entry.root) entry.root = processes_[process.parent_pid].root;
}

void ProcessFiles::add(MemoryChange change) {
  if (change.kind == MemoryChange::Kind::kMap && processes_.contains(change.pid)) {
    hold(change.pid, change.mapping);
  }
  history_bytes_ += history_size(change.mapping);
  if (history_bytes_ > kMaxHistoryBytes) {
    ++dropped_changes_;
  } else {
    changes_.push_back(std::move(change));
  }
}

AddressSpaces ProcessFiles::take_address_spaces() {
  return {std::exchange(changes_, {}), std::exchange(snapshots_, {})};
}

const Fd& ProcessFiles::mapped_file(uint32_t pid, const Mapping& mapping) {
  Fd& held = files_[{mapping.device, mapping.inode}];
  if (held || open_files_ >= kMaxHeldFiles) return held;
  const auto keep = [&](Fd file) {
    if (is_the_mapped_file(file, mapping)) held = std::move(file);
    return static_cast<bool>(held);
  };
  // The links reach deleted files too, but only while the process lives, and the first needs
  // CAP_SYS_ADMIN. A path from /proc/PID/maps of a chrooted process starts at our own root.
  if (keep(open_proc_link(
          fmt::format("/proc/{}/map_files/{:x}-{:x}", pid, mapping.start, mapping.end))) ||
      keep(open_in_root(root_of(pid), mapping.path)) ||
      keep(open_in_root(own_root_->directory, mapping.path)) ||
      keep(open_proc_link(fmt::format("/proc/{}/exe", pid)))) {
    ++open_files_;
  }
  return held;
}

std::string ProcessFiles::jit_map_path(uint32_t pid) const {
  const auto process = processes_.find(pid);
  const bool known = process != processes_.end() && process->second.sampled;
  return fmt::format("/tmp/perf-{}.map", known ? process->second.identity.own_pid : pid);
}

const Fd& ProcessFiles::jit_map(uint32_t pid) {
  Process& process = processes_[pid];
  // In our own /tmp, the number of a process in another container may be anyone's.
  const bool root_is_known = process.root || process.identity.own_pid == pid;
  if (!root_is_known || open_files_ >= kMaxHeldFiles) return process.jit_map;
  Fd file = open_in_root(root_of(pid), jit_map_path(pid));
  // Anyone can write to /tmp.
  const uint32_t owner = facts_of(file).owner;
  if (file && (owner == 0 || owner == process.identity.uid)) {
    if (!process.jit_map) ++open_files_;
    process.jit_map = std::move(file);
  }
  return process.jit_map;
}

Fd ProcessFiles::debug_file(uint32_t pid, const std::string& build_id) const {
  if (build_id.size() < 4) return {};
  const std::string path = fmt::format("/usr/lib/debug/.build-id/{}/{}.debug",
                                       build_id.substr(0, 2), build_id.substr(2));
  Fd file = open_in_root(root_of(pid), path);
  return file ? std::move(file) : open_in_root(own_root_->directory, path);
}

bool ProcessFiles::was_denied(uint32_t pid) const {
  const auto process = processes_.find(pid);
  return process != processes_.end() && process->second.denied;
}

}  // namespace pmuscope

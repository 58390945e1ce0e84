#include "profiling/processes/process_table.h"

#include <elf.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <linux/capability.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <cerrno>
#include <csignal>
#include <filesystem>

#include "base/capabilities.h"
#include "base/duration.h"
#include "base/file.h"
#include "base/text.h"
#include "profiling/processes/mappings.h"

namespace pmuscope {
namespace {

// Tenants decide how many files there are. kTooManyFiles quotes the first limit.
constexpr size_t kMaxHeldFiles = 8192;
constexpr size_t kMaxMissingFiles = 4096;
// A sweep for ended processes costs one system call for each process.
constexpr uint64_t kSweepIntervalNs = 1'000'000'000;
constexpr std::string_view kDeletedMark = " (deleted)";

int descriptor_limit_for(size_t other_descriptors) {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  constexpr rlim_t kForSymbolizer = 16;  // debug files, and pipes to child processes
  return static_cast<int>(
      std::min(limit.rlim_cur - kForSymbolizer, kMaxHeldFiles + other_descriptors));
}

// Once the main thread has ended, only the directories of the other threads show the process.
std::string proc_directory_of(uint32_t pid) {
  std::string directory = fmt::format("/proc/{}", pid);
  struct stat status {};
  if (::stat((directory + "/root").c_str(), &status) == 0 || errno != ENOENT) return directory;
  std::error_code error;
  std::filesystem::directory_iterator thread(directory + "/task", error);
  for (; thread != std::filesystem::directory_iterator(); thread.increment(error)) {
    std::string other = "/proc/" + thread->path().filename().string();
    if (other != directory) return other;
  }
  return directory;
}

std::shared_ptr<const FileAccess> access_of(const SampledProcess& process,
                                            const std::shared_ptr<const Root>& root) {
  const auto user = user_in_status(
      read_kernel_file(proc_directory_of(process.self.pid) + "/status").value_or(""));
  // The process may have given up root since its sample, but must not gain rights by running su.
  if (!root || !user || (process.uid != 0 && process.uid != user->uid)) return nullptr;
  return std::make_shared<FileAccess>(FileAccess{root, *user});
}

// Every 64-bit process has the same vDSO as this one.
std::shared_ptr<CodeFile> own_vdso() {
  const auto* header = reinterpret_cast<const Elf64_Ehdr*>(::getauxval(AT_SYSINFO_EHDR));
  const size_t size = header ? header->e_shoff + size_t{header->e_shnum} * header->e_shentsize : 0;
  Fd file = file_holding({reinterpret_cast<const char*>(header), size});
  const FileFacts facts = facts_of(file);
  return std::make_shared<CodeFile>(CodeFile{"[vdso]", std::move(file), "", facts, true, true});
}

std::string path_of(const Mapping& mapping) {
  const std::string& path = mapping.path;
  return path.substr(0, path.size() - (path.ends_with(kDeletedMark) ? kDeletedMark.size() : 0));
}

std::string why_not_opened(const Process& process, const Mapping& mapping) {
  if (process.was_denied) return std::string("may not be read; ") + kPtraceRemedy;
  if (mapping.path.ends_with(kDeletedMark) && !has_capability(CAP_CHECKPOINT_RESTORE) &&
      !has_capability(CAP_SYS_ADMIN)) {
    return "was deleted or replaced; to read the mapped one, run as root or add "
           "CAP_CHECKPOINT_RESTORE";
  }
  return "is gone, replaced or unreadable";
}

}  // namespace

ProcessTable::ProcessTable(size_t other_descriptors, bool holds_mounts)
    : descriptor_limit_(descriptor_limit_for(other_descriptors)),
      holds_mounts_(holds_mounts),
      vdso_(own_vdso()) {
  own_root_ = open_root("/proc/self");
  if (!own_root_) own_root_ = std::make_shared<Root>();
}

std::shared_ptr<const Root> ProcessTable::open_root(const std::string& proc_directory) {
  Root root{Fd(::open((proc_directory + "/root").c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC))};
  struct stat status {};
  if (!root.directory || ::fstat(root.directory.get(), &status) != 0) return nullptr;
  root.mount_namespace = Fd(::open((proc_directory + "/ns/mnt").c_str(), O_RDONLY | O_CLOEXEC));
  auto& known = roots_[{facts_of(root.mount_namespace).inode, status.st_dev, status.st_ino}];
  if (!holds_mounts_) root.mount_namespace = {};
  std::shared_ptr<const Root> held = known.lock();
  if (!held && root.directory.get() < descriptor_limit_)
    known = held = std::make_shared<Root>(std::move(root));
  return held;
}

ProcessTable::ProcSnapshot ProcessTable::read_proc(const ProcessIdentity& identity,
                                                   uint64_t stack_start) {
  ProcSnapshot snapshot{identity};
  const std::string directory = proc_directory_of(identity.pid);
  errno = 0;
  snapshot.root = open_root(directory);
  snapshot.was_denied = !snapshot.root && (errno == EACCES || errno == EPERM);
  snapshot.mappings = parse_maps(read_kernel_file(directory + "/maps").value_or(""));
  if (stack_start != 0 &&
      read_stat_field(directory, StatField::kStackStart) != std::to_string(stack_start))
    snapshot.mappings.clear();
  snapshot.time_ns = monotonic_ns();
  return snapshot;
}

void ProcessTable::add_process(const SampledProcess& process, bool wants_access) {
  Arrival arrival{process, read_proc(process.self, process.stack_start), {process.parent}};
  if (wants_access) arrival.access = access_of(process, arrival.own.root);
  // The process may have ended already. Its parent then stands in: the two had the same root and,
  // until an exec, the same mappings. Siblings that arrive together share one snapshot.
  const AddressSpace* parent = spaces_.find(process.parent.pid, process.time_ns);
  const bool knows_parent = parent && parent->process && parent->process->has_maps;
  const bool follows_sibling =
      !arrivals_.empty() && arrivals_.back().process.parent.pid == process.parent.pid;
  if (process.parent.pid != 0 && !knows_parent && !follows_sibling)
    arrival.parent = read_proc(process.parent);
  arrivals_.push_back(std::move(arrival));
}

const std::shared_ptr<Process>& ProcessTable::apply_snapshot(ProcSnapshot snapshot,
                                                             uint64_t time_ns, uint32_t uid) {
  std::shared_ptr<Process>& process = spaces_.find_or_add(snapshot.identity.pid, time_ns).process;
  if (!process)
    process = std::make_shared<Process>(Process{.identity = snapshot.identity, .uid = uid});
  if (snapshot.time_ns == 0) return process;
  process->was_denied = snapshot.was_denied;
  process->has_maps = true;
  if (snapshot.root) process->root = std::move(snapshot.root);
  spaces_.add_from_proc(snapshot.identity.pid, snapshot.time_ns, std::move(snapshot.mappings));
  return process;
}

void ProcessTable::apply_arrival(Arrival arrival) {
  const SampledProcess& sampled = arrival.process;
  Process& process = *apply_snapshot(std::move(arrival.own), sampled.time_ns, sampled.uid);
  process.uid = sampled.uid;
  process.access = std::move(arrival.access);
  if (sampled.parent.pid != 0) {
    const auto& parent = apply_snapshot(std::move(arrival.parent), sampled.time_ns, sampled.uid);
    if (!process.root) process.root = parent->root;
    if (sampled.runs_parents_code && parent->identity.start_ns < process.identity.start_ns)
      process.forked_from = parent;
  }
  const AddressSpace& space = spaces_.find_or_add(sampled.self.pid, sampled.time_ns);
  if (space.parent() && space.parent()->process) process.forked_from = space.parent()->process;
  space.each_region([&](Region& region) { hold(process, region); });
}

void ProcessTable::add_changes(std::vector<MemoryChange> changes) {
  for (MemoryChange& change : changes) {
    const uint32_t pid = change.pid;
    Region* region = spaces_.apply(std::move(change));
    const AddressSpace* space = region ? spaces_.find(pid, region->since_ns) : nullptr;
    if (space && space->process) hold(*space->process, *region);
  }
  for (Arrival& arrival : std::exchange(arrivals_, {})) apply_arrival(std::move(arrival));
}

void ProcessTable::forget_before(uint64_t time_ns) {
  const uint64_t now_ns = monotonic_ns();
  if (now_ns < swept_at_ns_ + kSweepIntervalNs) return;
  swept_at_ns_ = now_ns;
  spaces_.forget_before(time_ns, now_ns, [](uint32_t pid) {
    return ::kill(static_cast<pid_t>(pid), 0) == 0 || errno != ESRCH;
  });
  const auto is_unused = [](const auto& entry) { return entry.second.expired(); };
  std::erase_if(roots_, is_unused);
  std::erase_if(files_, is_unused);
}

// Opens a mapping's file ahead of need. Such a file may never be sampled, so it can use only the
// first half of the descriptors.
void ProcessTable::hold(Process& process, Region& region) {
  if (region.file || region.mapping.inode == 0 || is_anonymous(region.mapping)) return;
  std::shared_ptr<CodeFile> file = open_file(process, region, descriptor_limit_ / 2);
  if (!file || !file->file) return;
  process.runtimes.find_in(file);
  region.file = std::move(file);
}

const std::shared_ptr<CodeFile>& ProcessTable::file_of(const Process& process, Region& region) {
  const Mapping& mapping = region.mapping;
  if (!region.file && mapping.path.starts_with('[')) {
    const bool is_ours = mapping.path == vdso_->path && mapping.start > UINT32_MAX;
    region.file =
        is_ours ? vdso_ : missing_file(mapping.path, "is the kernel's, and has no symbols");
  }
  if (!region.file) region.file = open_file(process, region, descriptor_limit_);
  if (!region.file) region.file = missing_file(path_of(mapping), why_not_opened(process, mapping));
  return region.file;
}

std::shared_ptr<CodeFile> ProcessTable::missing_file(const std::string& path,
                                                     const std::string& cause) {
  const std::string shown = missing_files_.size() < kMaxMissingFiles ? path : "a file";
  std::shared_ptr<CodeFile>& file = missing_files_[{shown, cause}];
  if (!file) file = std::make_shared<CodeFile>(CodeFile{.path = shown, .cause = cause});
  return file;
}

// Returns null if the file cannot be found.
std::shared_ptr<CodeFile> ProcessTable::open_file(const Process& process, const Region& region,
                                                  int descriptors) {
  const Mapping& mapping = region.mapping;
  std::weak_ptr<CodeFile>& known = files_[{mapping.device, mapping.inode}];
  std::shared_ptr<CodeFile> file = known.lock();
  if (!file || file->was_overwritten()) {
    Fd opened = open_mapped(process, mapping);
    if (!opened) return nullptr;
    if (opened.get() >= descriptors) {
      return descriptors == descriptor_limit_ ? missing_file(path_of(mapping), kTooManyFiles)
                                              : nullptr;
    }
    known = file = std::make_shared<CodeFile>(CodeFile{.path = path_of(mapping),
                                                       .facts = facts_of(opened),
                                                       .is_elf = ElfFile::has_magic(opened),
                                                       .root = process.root});
    file->file = std::move(opened);
  }
  // A file that was written after it was mapped no longer has the code that ran. A timestamp in
  // the future comes from another machine's clock, and says nothing.
  const int64_t written = file->facts.written_unix_ns;
  const bool is_newer = region.since_ns != 0 && written > unix_ns_at(region.since_ns) &&
                        written <= unix_ns_at(monotonic_ns());
  return file->is_elf && is_newer ? missing_file(file->path, kOverwritten) : file;
}

Fd ProcessTable::open_mapped(const Process& process, const Mapping& mapping) const {
  Fd found;
  // Overlayfs reports a different device from the mapping's, and may use the inode's upper bits.
  const auto keep = [&](Fd file) {
    const auto inode = static_cast<uint32_t>(facts_of(file).inode);
    if (file && inode == static_cast<uint32_t>(mapping.inode)) found = std::move(file);
    return static_cast<bool>(found);
  };
  // A path from /proc/PID/maps of a chrooted process starts at our own root.
  if ((process.root && keep(open_in_root(process.root->directory, mapping.path))) ||
      keep(open_in_root(own_root_->directory, mapping.path))) {
    return found;
  }
  // The links in /proc reach deleted files too, but only while the process is alive.
  const std::string directory = proc_directory_of(process.identity.pid);
  if (!keep(open_proc_link(
          fmt::format("{}/map_files/{:x}-{:x}", directory, mapping.start, mapping.end)))) {
    keep(open_proc_link(directory + "/exe"));
  }
  return found;
}

void ProcessTable::refresh_runtimes(Process& process) const {
  // Our own root can stand in only within our pid namespace. Runtimes name their files by pid, and
  // the pid of a process in a container may be another process's here.
  const bool is_ours = process.identity.own_pid == process.identity.pid;
  const Root* root = process.root ? process.root.get() : (is_ours ? own_root_.get() : nullptr);
  process.runtimes.refresh(
      {process.identity, process.uid, process.was_denied, root, descriptor_limit_});
}

void ProcessTable::hold_memory(Process& process) const {
  const std::string path = proc_directory_of(process.identity.pid) + "/mem";
  Fd memory(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (memory.get() < descriptor_limit_ / 2) process.memory = std::move(memory);
}

FileFinder ProcessTable::finder(std::shared_ptr<const Root> root) const {
  return [root = std::move(root), own = own_root_](const std::string& path, const FileTest& test) {
    for (const Root* each : {root.get(), own == root ? nullptr : own.get()}) {
      Fd file = each ? open_in_root(each->directory, path, LastLink::kFollow) : Fd();
      if (file && test(file)) return file;
    }
    return Fd();
  };
}

}  // namespace pmuscope
